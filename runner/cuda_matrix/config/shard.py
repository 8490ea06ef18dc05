"""Splits the cells between machines, keeping those that share packages together."""

import itertools
import math
from collections.abc import Sequence

from cuda_matrix.model.cell import Cell, LocalPath


def shard(cells: Sequence[Cell], number: int, count: int) -> list[Cell]:
    """The `number`th of `count` parts, from 1. Needs no resolver, so every machine agrees."""
    ordered = sorted(cells, key=_packages)
    start, end = (
        _cut(ordered, part * len(ordered) / count, count) for part in (number - 1, number)
    )
    chosen = {cell.id for cell in ordered[start:end]}
    return [cell for cell in cells if cell.id in chosen]


def _packages(cell: Cell) -> tuple[str, ...]:
    """Largest download first."""
    cuda, cudnn = (s.text if isinstance(s, LocalPath) else s for s in (cell.cuda, cell.cudnn))
    return cuda, cell.framework, cell.version, cudnn, cell.python, cell.id


def _cut(ordered: list[Cell], even: float, count: int) -> int:
    """Within half a shard of the even split, the place whose neighbours share the least."""

    def shared(place: int) -> int:
        pairs = zip(_packages(ordered[place - 1]), _packages(ordered[place]), strict=True)
        return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))

    reach = len(ordered) / count / 2
    near = range(math.floor(even - reach) + 1, math.ceil(even + reach))
    inner = [place for place in near if 0 < place < len(ordered) and abs(place - even) < reach]
    if reach < 1 or not inner or round(even) in (0, len(ordered)):
        return round(even)
    return min(inner, key=lambda place: (shared(place), abs(place - even)))
