"""`matrix plan` and `matrix lock`: the cells, and what each would install."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from cuda_matrix.model.cell import Cell
from cuda_matrix.model.enums import ExitCode, Verdict
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.lock import Lock, identity
from cuda_matrix.resolve.mode import Mode
from cuda_matrix.run.context import Context


@dataclass(frozen=True)
class PlannedCell:
    id: str
    requested: dict[str, Any]
    # available, existing, unavailable or error; None if it was not resolved.
    availability: str | None = None
    lock: Lock | None = None
    error: CellError | None = None

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"id": self.id, "requested": self.requested}
        if self.availability:
            entry["availability"] = self.availability
        if self.error:
            return entry | {"reason": self.error.reason, "advice": self.error.advice}
        if self.lock:
            entry |= {"resolved": self.lock.versions, "notes": msgspec.to_builtins(self.lock.notes)}
        return entry | {"bytes": Plan([self]).bytes} if self.availability else entry


class Plan(list[PlannedCell]):
    @property
    def bytes(self) -> int:
        """To download into an empty cache."""
        packages = (package for cell in self if cell.lock for package in cell.lock.packages)
        return sum({identity(package): package.size or 0 for package in packages}.values())

    @property
    def exit_code(self) -> ExitCode:
        failed = any(cell.availability == Verdict.ERROR for cell in self)
        return ExitCode.INCOMPLETE if failed else ExitCode.OK


def listed(cells: Sequence[Cell]) -> Plan:
    return Plan(PlannedCell(cell.id, cell.requested()) for cell in cells)


def lock(context: Context, upgrade: bool) -> Plan:
    return resolved(context, context.config.cells, Mode.UPGRADE if upgrade else Mode.REWRITE)


def resolved(context: Context, cells: Sequence[Cell], mode: Mode = Mode.LOOK) -> Plan:
    """By default nothing is written."""
    resolutions = context.locker.resolve(cells, mode)

    def planned(cell: Cell) -> PlannedCell:
        found = resolutions[cell.id]
        if isinstance(found, CellError):
            return PlannedCell(cell.id, cell.requested(), found.verdict, error=found)
        return PlannedCell(cell.id, cell.requested(), "available" if found else "existing", found)

    return Plan(map(planned, cells))
