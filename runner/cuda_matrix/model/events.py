"""The progress events that speak of cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from cuda_matrix.model.result import Result
from cuda_matrix.support.progress import Notice


@dataclass(frozen=True, kw_only=True)
class CellFinished(Notice):
    """The `number`th of `total`. A cell that is only built has no results."""

    id: str
    number: int
    total: int
    results: tuple[Result, ...]

    @classmethod
    def of(
        cls, cell_id: str, number: int, total: int, results: Sequence[Result], status: str = ""
    ) -> "CellFinished":
        status = status or ", ".join(r.summary + " (cached)" * r.cached for r in results)
        text = f"[{number}/{total}] {cell_id}: {status}"
        return cls(text, id=cell_id, number=number, total=total, results=tuple(results))


@dataclass(frozen=True)
class CompilingPtx(Notice):
    """The driver has begun to compile for this GPU, which can take minutes."""


@dataclass(frozen=True, kw_only=True)
class ProbeFailed(Notice):
    """A cell's first probe to go wrong, as soon as it has. The verdict comes later."""

    id: str
    probe: str
