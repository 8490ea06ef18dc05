"""Makes a cell's entry in the results, from its judgement or from its error."""

import re
from dataclasses import asdict, dataclass, replace
from typing import Any

from cuda_matrix import __version__
from cuda_matrix.analysis.verdict import Judgement
from cuda_matrix.catalog import frameworks
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.finding import Finding
from cuda_matrix.model.host import Placement
from cuda_matrix.model.lock import Note
from cuda_matrix.model.observations import Loaded, Observations, Probe
from cuda_matrix.model.result import AXES, Result
from cuda_matrix.run.record import Record, now


@dataclass(frozen=True)
class Entries:
    config: Config
    engine: str

    def stopped(
        self, cell: Cell, target: Placement, label: Label | None, error: CellError
    ) -> Result:
        finding = Finding(error.verdict, error.cause, error.reason, error.advice)
        return self._entry(cell, target, label or Label(cell.framework), finding, ())

    def broken_off(self, cell: Cell, target: Placement, record: Record, error: CellError) -> Result:
        return _of_record(self.stopped(cell, target, record.label, error), record)

    def judged(self, cell: Cell, target: Placement, record: Record, judgement: Judgement) -> Result:
        notes, seen = record.notes + judgement.notes, record.seen
        entry = self._entry(cell, target, judgement.label, judgement.finding, notes)
        return replace(
            _of_record(entry, record),
            measured_at=record.measured_at,
            host=entry.host | {"driver": seen.machine.driver},
            loaded=_libraries(cell, seen),
            probes=list(map(_probe, seen.probes)),
        )

    def _entry(
        self, cell: Cell, target: Placement, label: Label, finding: Finding, notes: tuple[Note, ...]
    ) -> Result:
        gpu = target.gpu
        # `cuda: 9.2` also names a cell whose `auto` or `path` turned out to be 9.2.
        found = {axis: getattr(label, axis) for axis in AXES}
        as_found = replace(cell, **{axis: value for axis, value in found.items() if value})
        expectations = [
            e for e in self.config.expect if any(map(e.match.accepts, [cell, as_found]))
        ]
        expected = next((e.why for e in expectations if e.verdict == finding.verdict), None)
        if finding.verdict == "pass" and expectations:
            notes += (Note("unexpected-pass", "`expect:` names this cell, and it passed"),)
        return Result(
            id=cell.id,
            requested=cell.requested(),
            resolved=found,
            measured_at=now(),
            tool_version=__version__,
            host={
                "gpu": gpu and gpu.name,
                "index": gpu and gpu.index,
                "capability": gpu and gpu.capability,
                "driver": target.host.driver,
            },
            engine=self.engine,
            config=self.config.path.name,
            **asdict(finding),
            expected=expected,
            notes=list(map(asdict, notes)),
        )


def _of_record(entry: Result, record: Record) -> Result:
    return replace(
        entry,
        resolved=entry.resolved | ({"base": record.base} if record.base else {}),
        fingerprint=record.fingerprint,
        image=record.image,
        variables=record.variables,
        output=record.log.ending(),
    )


def _libraries(cell: Cell, seen: Observations) -> list[dict[str, Any]]:
    """One entry a file, with the processes that used it."""
    entries: dict[tuple[str, str], dict[str, Any]] = {}
    for loaded in seen.loaded:
        driver = seen.fact("driver") if loaded.library == "cuda" else None
        entry: dict[str, Any] = {
            "library": loaded.library,
            "version": loaded.version or driver,
            "path": loaded.path,
            "origin": _origin(cell, loaded),
            "used_by": [],
        }
        entries.setdefault((loaded.library, loaded.path), entry)["used_by"].append(loaded.process)
    return [entries[key] for key in sorted(entries)]


def _origin(cell: Cell, loaded: Loaded) -> str:
    if loaded.static:
        return "static"
    inside = any(f"/{folder}/" in loaded.path for folder in frameworks.get(cell.framework).bundled)
    return "bundled" if inside or re.search(r"-[0-9a-f]{8}\.so", loaded.path) else "mapped"


def _probe(probe: Probe) -> dict[str, Any]:
    figures = {key: value for key, value in probe.facts.items() if key in ("error", "tolerance")}
    fields = {"name": probe.name, "outcome": probe.outcome, "detail": probe.detail}
    return {**fields, "seconds": probe.seconds, **figures}
