"""Stops one call's work, in all of its threads and in no others."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar

# How long a wait may last before it looks again.
POLL_SECONDS = 0.05


class Cancelled(BaseException):
    """Unwinds a thread, so that its containers and half-built folders are cleared away."""


class CancelToken:
    """Give it to a call, and `cancel()` from any thread makes that call raise `Cancelled`."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._actions: dict[object, Callable[[], object]] = {}

    def cancel(self) -> None:
        self._cancelled.set()
        for action in list(self._actions.values()):
            action()


# The default is never cancelled.
_current = ContextVar("cancel_token", default=CancelToken())  # noqa: B039


@contextlib.contextmanager
def scope(token: CancelToken) -> Iterator[None]:
    """The functions below heed this token, in this thread."""
    earlier = _current.set(token)
    try:
        yield
    finally:
        _current.reset(earlier)


def check() -> None:
    sleep(0)


def sleep(seconds: float) -> None:
    if _current.get()._cancelled.wait(seconds):
        raise Cancelled


@contextlib.contextmanager
def on_cancel(action: Callable[[], object]) -> Iterator[None]:
    """For a wait that cannot look up: `action` ends it, as by killing the process waited for."""
    actions = _current.get()._actions
    actions[key := object()] = action
    try:
        check()
        yield
        check()
    except BaseException:
        action()
        raise
    finally:
        del actions[key]
