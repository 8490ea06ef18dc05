"""Work in threads. They are daemons, unlike an executor's, so no stuck call can delay an exit."""

import contextlib
import queue
import sysconfig
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from cuda_matrix.support import cancellation
from cuda_matrix.support.cancellation import Cancelled, CancelToken

Item = TypeVar("Item")
Value = TypeVar("Value")

# How long the threads get to clear up after an interruption.
GRACE_SECONDS = 30
# Held while going through a tree. Threads that do so at once hand the GIL over at every file,
# which takes far longer than the work.
MANY_FILES = threading.Lock()


def as_done(
    work: Callable[[Item], Value], items: Sequence[Item], width: int
) -> Generator[tuple[Item, Value], None, None]:
    """Begins the items in order. If the caller leaves early, what has begun is cancelled."""
    waiting, done = deque(items), queue.Queue[tuple[Item, Any, BaseException | None]]()
    token = CancelToken()

    def serve() -> None:
        with cancellation.scope(token), contextlib.suppress(IndexError, Cancelled):
            while True:
                cancellation.check()
                item = waiting.popleft()
                try:
                    done.put((item, work(item), None))
                except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
                    done.put((item, None, error))

    # Before Python 3.12 its first call is not safe beside another, and uv's package makes one.
    sysconfig.get_config_vars()
    threads = [threading.Thread(target=serve, daemon=True) for _ in items[:width]]
    try:
        with cancellation.on_cancel(token.cancel):
            for thread in threads:
                thread.start()
            for _ in items:
                item, value, error = _next(done)
                if error:
                    raise error
                yield item, value
    finally:
        deadline = time.monotonic() + GRACE_SECONDS
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join(max(0, deadline - time.monotonic()))


def _next(done: queue.Queue[Item]) -> Item:
    while True:
        with contextlib.suppress(queue.Empty):
            return done.get(timeout=cancellation.POLL_SECONDS)
        cancellation.check()


def each(work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """All at once, with the answers in order. One that fails lets the others finish."""
    errors: dict[int, Exception] = {}

    def attempt(index: int) -> Any:
        try:
            return work(items[index])
        except Exception as error:  # noqa: BLE001 - raised again below
            errors[index] = error

    found = dict(as_done(attempt, range(len(items)), len(items)))
    if errors:
        raise errors[min(errors)]
    return [found[index] for index in range(len(items))]


class Turns:
    """A lock for each key."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}

    @contextlib.contextmanager
    def at(self, key: Hashable) -> Iterator[None]:
        with self._locks.setdefault(key, threading.Lock()):
            cancellation.check()
            yield


class Once(Generic[Value]):
    """Makes each value once, however many threads ask for it. An exception is not kept."""

    def __init__(self) -> None:
        self._turns = Turns()
        self._values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        # With no turn, which a stop would refuse: the clearing up may need the value.
        if key not in self._values:
            with self._turns.at(key):
                if key not in self._values:
                    self._values[key] = make()
        return self._values[key]
