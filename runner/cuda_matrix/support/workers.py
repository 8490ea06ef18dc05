"""Work in threads. They are daemons, unlike an executor's, so no stuck call can delay an exit."""

import contextlib
import queue
import sysconfig
import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from cuda_matrix.support import cancellation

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
    """Begins the items in order. When the main thread leaves early, all threads are stopped."""
    waiting, done = iter(items), queue.Queue[tuple[Item, Any, BaseException | None]]()
    lock, abandoned = threading.Lock(), threading.Event()

    def serve() -> None:
        while not abandoned.is_set():
            with lock:
                taken = next(((item,) for item in waiting), None)
            if taken is None:
                return
            try:
                cancellation.check()
                done.put((taken[0], work(taken[0]), None))
            except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
                done.put((taken[0], None, error))

    # Before Python 3.12 its first call is not safe beside another, and uv's package makes one.
    sysconfig.get_config_vars()
    threads = [threading.Thread(target=serve, daemon=True) for _ in items[:width]]
    try:
        for thread in threads:
            thread.start()
        for _ in items:
            item, value, error = done.get()
            if error:
                raise error
            yield item, value
    except BaseException:
        abandoned.set()
        _wind_up([thread for thread in threads if thread.ident])
        raise


def each(work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """All at once, with the answers in order."""
    if len(items) < 2:
        return list(map(work, items))
    found = dict(as_done(lambda index: work(items[index]), range(len(items)), len(items)))
    return [found[index] for index in range(len(items))]


def _wind_up(threads: list[threading.Thread]) -> None:
    if threading.current_thread() is not threading.main_thread():
        for thread in threads:
            thread.join()
        return
    cancellation.request()
    deadline = time.monotonic() + GRACE_SECONDS
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    if not any(thread.is_alive() for thread in threads):
        cancellation.withdraw()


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
