"""Progress on standard error: bars on a terminal, plain lines in a log."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from cuda_matrix.support import cancellation
from cuda_matrix.support.text import size

if TYPE_CHECKING:
    from rich import progress as bars
    from rich.console import Console


class Task:
    def __init__(self, show: Callable[..., None], total: int | None, unit: str) -> None:
        self._show, self._total, self._unit, self._done = show, total, unit, 0

    def advance(self, amount: int = 1) -> None:
        cancellation.check()
        self._done += amount
        scale = 1_000_000 if self._unit == "MB" else 1
        text = f"{self._done // scale}/{(self._total or 0) // scale} {self._unit}"
        self._show(completed=self._done, amount=text)

    def status(self, text: str) -> None:
        self._show(status=text)


class Progress:
    """For any number of threads. Only a terminal costs the import of rich."""

    def __init__(self, console: "Console | None" = None) -> None:
        self._lock, self._given = threading.RLock(), console
        self._is_terminal = console is not None or sys.stderr.isatty()

    def say(self, text: str, style: str | None = None) -> None:
        with self._lock:
            if self._is_terminal:
                self._console.print(text, style=style, markup=False, emoji=False, soft_wrap=True)
            else:
                # A log that cannot be written, on a full disk for one, is no reason to stop.
                with contextlib.suppress(OSError):
                    print(text, file=sys.stderr, flush=True)

    @contextlib.contextmanager
    def task(self, title: str, total: int | None = None, unit: str = "") -> Iterator[Task]:
        with self._lock:
            display = self._bars if self._is_terminal and self._console.is_interactive else None
            if display is not None:
                display.start()
                bar = display.add_task(title, total=total, amount="", status="")
        if display is None:
            self.say(f"  {title}" + (f" ({size(total)})" if total and unit == "MB" else ""))
            yield Task(lambda **_: None, total, unit)
            return
        try:
            yield Task(lambda **fields: display.update(bar, **fields), total, unit)
        finally:
            with self._lock:
                display.remove_task(bar)
                if not display.tasks:
                    display.stop()

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console

        return self._given or Console(stderr=True, highlight=False)

    @cached_property
    def _bars(self) -> "bars.Progress":
        from rich import progress as bars

        return bars.Progress(
            bars.SpinnerColumn(),
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(bar_width=24),
            bars.TextColumn("{task.fields[amount]}"),
            bars.TimeElapsedColumn(),
            bars.TextColumn("{task.fields[status]}", style="dim", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
        )
