"""Tells every thread that the command is ending. Only the main thread gets the signal itself."""

import contextlib
import threading
from collections.abc import Callable, Iterator

# How long a wait may last before it looks again.
POLL_SECONDS = 0.05

_requested = threading.Event()
_actions: dict[object, Callable[[], object]] = {}


class Cancelled(BaseException):
    """Unwinds a thread, so that its containers and half-built folders are cleared away."""


def check() -> None:
    if _requested.is_set():
        raise Cancelled


def sleep(seconds: float) -> None:
    _requested.wait(seconds)
    check()


@contextlib.contextmanager
def by(action: Callable[[], object]) -> Iterator[None]:
    """For a wait that cannot look up: `action` ends it, as by killing the process waited for."""
    _actions[key := object()] = action
    try:
        check()
        yield
        check()
    except BaseException:
        action()
        raise
    finally:
        del _actions[key]


def request() -> None:
    _requested.set()
    for action in list(_actions.values()):
        action()


def withdraw() -> None:
    _requested.clear()
