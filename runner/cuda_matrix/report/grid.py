"""Lays results out with frameworks down and CUDA and cuDNN across."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cuda_matrix import versions
from cuda_matrix.report.results import Result
from cuda_matrix.versions import AUTO

# A column's CUDA, and its cuDNN if the cells in it asked for one.
Column = tuple[str, str]


@dataclass(frozen=True)
class Grid:
    # The GPU and driver.
    title: str
    rows: list[str]
    columns: list[Column]
    cells: dict[tuple[str, Column], Result]


def grids(results: Sequence[Result]) -> list[Grid]:
    """One for each GPU."""
    groups: dict[object, list[Result]] = {}
    for result in results:
        groups.setdefault((result.host.get("index"), result.host["gpu"]), []).append(result)
    return [_grid(group, numbered=len(groups) > 1) for group in groups.values()]


def heading(column: Column) -> list[str]:
    cuda, cudnn = column
    return [f"CUDA {cuda}", *([f"cuDNN {cudnn}"] if cudnn else [])]


def _grid(results: list[Result], numbered: bool) -> Grid:
    places = [(_row(result), _column(result)) for result in results]
    taken = Counter(places)
    cells = {
        # Where two cells would share a place, each gets a row under its id.
        (row if taken[row, column] == 1 else result.id, column): result
        for (row, column), result in zip(places, results, strict=True)
    }
    columns = sorted({column for _, column in cells}, key=_order)
    host = results[0].host
    title = "No GPU"
    if host["gpu"]:
        number = f"GPU {host['index']}: " if numbered else ""
        title = f"{number}{host['gpu']} (compute capability {host['capability']}), "
        title += f"driver {host['driver'] or 'unknown'}"
    return Grid(title, list(dict.fromkeys(row for row, _ in cells)), columns, cells)


def _order(column: Column) -> list[tuple[bool, tuple[int, ...]]]:
    return [(bool(text) and not text[0].isdigit(), versions.parts(text)) for text in column]


def _row(result: Result) -> str:
    asked = result.requested
    words = [asked["framework"]]
    existing = asked.get("env") or asked.get("image")
    version = result.resolved["version"] if existing else asked["version"]
    if version and version != AUTO:
        words.append(version)
    if asked["python"] != AUTO:
        words.append(f"py{asked['python']}")
    return " ".join(words) + (f" in {existing}" if existing else "")


def _column(result: Result) -> Column:
    """As asked, or as it turned out where no version was asked for."""

    def shown(axis: str) -> str:
        asked = result.requested[axis]
        if isinstance(asked, str) and asked != AUTO:
            return asked
        return versions.minor(result.resolved[axis] or "") or (AUTO if asked == AUTO else "?")

    return shown("cuda"), "" if result.requested["cudnn"] == AUTO else shown("cudnn")


def remarks(result: Result) -> list[str]:
    """What a verdict's row and column do not say about it."""
    asked, resolved = result.requested, result.resolved
    found = []
    if asked["version"] == AUTO and resolved["version"] and not asked.keys() & {"env", "image"}:
        found.append(resolved["version"])
    if asked["cudnn"] == AUTO and resolved["cudnn"]:
        found.append(f"cuDNN {versions.minor(resolved['cudnn'])}")
    if result.expected is not None:
        found.append("expected")
    return found + list(dict.fromkeys(n["kind"] for n in result.notes if n["kind"] != "host-base"))
