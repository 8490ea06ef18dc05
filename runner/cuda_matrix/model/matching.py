"""Finds the `exclude` or `expect` entries that accept a cell, without trying each in turn."""

import itertools
from collections.abc import Hashable, Mapping, Sequence

from cuda_matrix.model.cell import Cell, Match, Source
from cuda_matrix.support import versions

ID, FRAMEWORK = "id", "framework"


class MatchIndex:
    """Each is filed under its keys with one value, and under each value of its longest list."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self._matches = matches
        self._filed: dict[tuple[str, ...], dict[Hashable, list[int]]] = {}
        for number, match in enumerate(matches):
            wanted = _wanted(match)
            longest = max(wanted, key=lambda key: len(wanted[key]), default=None)
            keys = tuple(key for key in sorted(wanted) if len(wanted[key]) == 1 or key == longest)
            for values in itertools.product(*(wanted[key] for key in keys)):
                self._filed.setdefault(keys, {}).setdefault(values, []).append(number)

    def accepting(self, cell: Cell) -> list[int]:
        """Their numbers, in order."""
        candidates = {
            number
            for keys, filed in self._filed.items()
            for values in itertools.product(*(_offered(cell, key) for key in keys))
            for number in filed.get(values, ())
        }
        return sorted(number for number in candidates if self._matches[number].accepts(cell))


def _wanted(match: Match) -> Mapping[str, Sequence[Hashable]]:
    wanted: dict[str, Sequence[Hashable]] = {a: list(map(_key, v)) for a, v in match.axes.items()}
    wanted[FRAMEWORK] = [(name, versions.parts(version)) for name, version in match.frameworks]
    return {key: values for key, values in (wanted | {ID: match.ids}).items() if values}


def _offered(cell: Cell, key: str) -> Sequence[Hashable]:
    """Whatever an entry could say that stands for the cell's value."""
    if key == ID:
        return [cell.id]
    value = _key(cell.version if key == FRAMEWORK else cell[key])
    if not isinstance(value, tuple):
        return [value]
    starts = [value[:length] for length in range(len(value) + 1)]
    return [(cell.framework, start) for start in starts] if key == FRAMEWORK else starts


def _key(value: Source) -> Hashable:
    return versions.parts(value) if isinstance(value, str) else value
