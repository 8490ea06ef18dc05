"""Progress events. Whoever makes the call decides whether and how they are shown."""

import contextlib
import itertools
import logging
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from cuda_matrix.support import cancellation
from cuda_matrix.support.secrets import hide_credentials

Activity = Literal["resolve", "fetch", "build", "push", "probe", "check"]

LOG = logging.getLogger("cuda_matrix")
LOG.addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Event:
    pass


@dataclass(frozen=True)
class Notice(Event):
    """A line for the user. `level` is one of `logging`'s."""

    text: str
    level: int = logging.INFO


@dataclass(frozen=True)
class TaskStarted(Event):
    task: int
    activity: Activity
    title: str
    total: int | None
    unit: str


@dataclass(frozen=True)
class TaskAdvanced(Event):
    task: int
    done: int
    total: int | None
    status: str


@dataclass(frozen=True)
class TaskEnded(Event):
    task: int


Listener = Callable[[Event], object]


class Task:
    def __init__(self, number: int, total: int | None, send: Listener) -> None:
        self._number, self._total, self._send = number, total, send
        self._done, self._status = 0, ""

    def expect(self, total: int) -> None:
        self._total = total

    def advance(self, amount: int = 1) -> None:
        cancellation.check()
        self._done += amount
        self.status(self._status)

    def status(self, text: str) -> None:
        self._status = text
        self._send(TaskAdvanced(self._number, self._done, self._total, text))


class Progress:
    """For any number of threads. The listener is called by one at a time."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener, self._lock, self._numbers = listener, threading.RLock(), itertools.count()

    def send(self, event: Event) -> None:
        if isinstance(event, Notice):
            event = replace(event, text=hide_credentials(event.text))
            LOG.log(event.level, "%s", event.text.strip())
        elif isinstance(event, TaskStarted):
            LOG.info("%s", event.title)
        if self._listener:
            with self._lock:
                self._listener(event)

    def say(self, text: str) -> None:
        self.send(Notice(text))

    def warn(self, text: str) -> None:
        self.send(Notice(text, logging.WARNING))

    @contextlib.contextmanager
    def task(
        self, activity: Activity, title: str, total: int | None = None, unit: str = ""
    ) -> Iterator[Task]:
        number = next(self._numbers)
        self.send(TaskStarted(number, activity, title, total, unit))
        try:
            yield Task(number, total, self.send)
        finally:
            self.send(TaskEnded(number))
