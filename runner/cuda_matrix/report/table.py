"""The terminal report: the grid, and under it what did not pass, why, and what to do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from cuda_matrix.report import grid as layout
from cuda_matrix.report.grid import Column, Grid
from cuda_matrix.report.results import VERDICTS, Result

COLOURS = {"pass": 32, "fail": 31, "untested": 36, "unavailable": 2, "error": 33}
ESCAPE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


def render(results: Sequence[Result], width: int, colour: bool) -> str:
    blocks = []
    for grid in layout.grids(results):
        blocks.append(grid.title)
        blocks += _tables(grid, width, colour)
        blocks.append("\n".join(_explanations(list(grid.cells.values()), colour)))
    blocks.append("\n".join(_notes(results)))
    counts = Counter(result.verdict for result in results)
    blocks.append(", ".join(f"{counts[v]} {v}" for v in VERDICTS if counts[v]))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _tables(grid: Grid, width: int, colour: bool) -> Iterator[str]:
    """As many columns at a time as the terminal has room for."""
    columns: list[Column] = []
    for column in grid.columns:
        wider = _table(grid, [*columns, column], colour=False)
        if columns and max(map(len, wider.splitlines())) > width:
            yield _table(grid, columns, colour)
            columns = []
        columns.append(column)
    yield _table(grid, columns, colour)


def _table(grid: Grid, columns: list[Column], colour: bool) -> str:
    def text(result: Result | None) -> str:
        if result is None:
            return ""
        return "\n".join([_verdict(result, colour), *layout.remarks(result)])

    rows = [[_plain(row), *(text(grid.cells.get((row, c))) for c in columns)] for row in grid.rows]
    return tabulate(
        [row for row in rows if any(row[1:])],
        headers=["", *("\n".join(layout.heading(column)) for column in columns)],
        tablefmt="rounded_grid",
        disable_numparse=True,
    )


def _explanations(results: list[Result], colour: bool) -> Iterator[str]:
    for result in sorted(results, key=lambda result: _urgency(result.verdict)):
        if result.verdict != "pass":
            cause = "" if result.cause == "none" else f" ({result.cause})"
            expected = f" Expected: {result.expected}" if result.expected else ""
            story = _plain(f"{result.reason} {result.advice}{expected}")
            yield f"{result.id}: {_verdict(result, colour)}{cause}. {story}"


def _urgency(verdict: str) -> int:
    return ("fail", "error", "unavailable", "untested", "pass").index(verdict)


def _notes(results: Sequence[Result]) -> Iterator[str]:
    cells: dict[tuple[str, str], dict[str, None]] = {}
    for result in results:
        for note in result.notes:
            cells.setdefault((note["kind"], note["text"]), {})[result.id] = None
    for (kind, text), ids in cells.items():
        names = ", ".join(ids) if len(ids) <= 2 else f"{len(ids)} cells"
        yield _plain(f"note ({kind}) on {names}: {text}.")


def _verdict(result: Result, colour: bool) -> str:
    return f"\x1b[{COLOURS[result.verdict]}m{result.verdict}\x1b[0m" if colour else result.verdict


def _plain(text: str) -> str:
    """Text from a library or a check must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", ESCAPE.sub("", text)).strip()
