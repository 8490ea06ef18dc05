"""Probes each framework of one environment in place, with no configuration, Docker or network."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from cuda_matrix.analysis import failures
from cuda_matrix.analysis.verdict import judge
from cuda_matrix.catalog import frameworks
from cuda_matrix.engines.local import LocalEngine
from cuda_matrix.install import existing
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.cell import Cell, LocalPath
from cuda_matrix.model.config import Config
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import CellError, one_cell
from cuda_matrix.model.finding import Finding
from cuda_matrix.model.host import Host, Placement
from cuda_matrix.model.observations import ENV, Probe
from cuda_matrix.model.result import Result
from cuda_matrix.run.entries import Entries
from cuda_matrix.run.prober import PreparedCell, Prober
from cuda_matrix.run.record import Record
from cuda_matrix.run.slots import GpuSlots
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.redaction import scrub_all
from cuda_matrix.system import nvml
from cuda_matrix.tasks.check import absence, origins
from cuda_matrix.tasks.check.origins import Origin

FULL_GPU_SHARE = 0.1
HELD = "Other processes hold the GPU's memory. Wait for them or end them, and check again."
WITHOUT_CELLS = {
    "Read the cell's log, and try a neighbouring version.": "Try `matrix suggest`.",
    "Read the cell's log.": "`--json` has what the probes printed.",
    "`timeout`": "--timeout",
    ", or give them with `cuda: {path: ...}`": "; `matrix suggest` gives the command",
    "the cell does not. Try --engine local to compare.": "this environment does not.",
    ", or raise `jit_timeout`": "",
}


@dataclass(frozen=True)
class Examination:
    """One framework on one GPU."""

    result: Result
    probes: tuple[Probe, ...] = ()
    # The first that breaks. None also when every probe ran and the fault is in what they loaded.
    rung: str | None = None
    origins: tuple[Origin, ...] = ()
    # Only when memory is the trouble.
    memory: nvml.Memory | None = None

    def to_result(self) -> Result:
        more = {
            "rung": self.rung,
            "origins": list(map(asdict, self.origins)),
            "memory": self.memory and asdict(self.memory),
        }
        return replace(self.result.public(), unknown=scrub_all(more))


def configuration(python: Interpreter, names: Sequence[str], timeout: float) -> Config:
    """A cell for each of these frameworks, else for each that is installed, else for cuBLAS."""
    installed = [name for name in frameworks.known() if python.framework_version(name)]
    chosen = list(dict.fromkeys(names or installed or ["cublas"]))

    def cell(name: str) -> Cell:
        # The system's CUDA can be probed from any Python, and ours is sure to have NumPy.
        borrow = frameworks.get(name).native_only and not python.has_numpy
        program = sys.executable if borrow else python.executable
        return Cell(id=name, framework=name, env=LocalPath(program, Path(program)), included=True)

    # In the root, since paths below a configuration's folder are shown as the project's.
    return Config(path=Path("/matrix.yaml"), cells=tuple(map(cell, chosen)), timeout=timeout)


@dataclass(frozen=True)
class Examiner:
    config: Config
    python: Interpreter
    host: Host
    cache: Cache
    progress: Progress

    def examine(self) -> Iterator[Examination]:
        no_gpu = None if self.host.gpus or self.host.fault else absence.explain(self.host)
        for cell in self.config.cells:
            for target in self.host.targets():
                try:
                    with one_cell():
                        examination = self._examine(cell, target, no_gpu)
                except CellError as error:
                    label = Label(cell.framework)
                    examination = Examination(self._entries.stopped(cell, target, label, error))
                yield examination

    def _examine(self, cell: Cell, target: Placement, no_gpu: Finding | None) -> Examination:
        environment = existing.assemble(cell, self.cache)
        sandbox = LocalEngine(self.config, self.host, self.cache).prepare(environment)
        prober = Prober(self.config, GpuSlots((), None), self.progress)
        blank = Record.blank(environment, sandbox)
        record = prober.climb(cell, PreparedCell(environment, sandbox), target, blank, None)
        seen, judgement = record.seen, judge(record.label, record.seen)
        broken = [
            probe for probe in seen.probes if probe.is_bad and not failures.excused(probe, seen)
        ]
        rung = broken[0].rung if broken else None
        if no_gpu and judgement.finding.verdict == "untested":
            judgement, rung = replace(judgement, finding=no_gpu), "driver"
        elif self.host.fault and not broken:
            rung = "driver"
        found = origins.trace(seen.loaded, self.python, environment.kept)
        failures = [failures.Failure(probe, record.label, seen) for probe in broken]
        finding = _with_culprit(self._reworded(judgement.finding, failures), found)
        memory = _memory(target, finding)
        if finding.cause == "out-of-memory" and memory and memory.holders:
            finding = replace(finding, advice=HELD)
        judgement = replace(judgement, finding=finding)
        return Examination(
            result=self._entries.judged(cell, target, record, judgement),
            probes=seen.probes,
            rung=rung,
            origins=tuple(found),
            memory=memory,
        )

    def _reworded(self, finding: Finding, failures: Sequence[failures.Failure]) -> Finding:
        """The judge speaks of cells and their settings, and here there are none."""
        shown = (failure.sighting.symptom for failure in failures if failure.sighting)
        advice = next((s.advice for s in shown if s.cell_advice == finding.advice), finding.advice)
        for theirs, ours in WITHOUT_CELLS.items():
            advice = advice.replace(theirs, ours)
        reason = finding.reason.replace(ENV, self.python.prefix)
        return replace(finding, reason=reason, advice=advice)

    @property
    def _entries(self) -> Entries:
        return Entries(self.config, LocalEngine.name)


def _with_culprit(finding: Finding, found: Sequence[Origin]) -> Finding:
    """The judge knows that the files do not fit. Here we also know what let them in."""
    intruders = [
        origin.file for origin in found if origin.displaces_own and origin.library != "cuda"
    ]
    intruder = next((file for file in intruders if file.through.startswith("LD_")), None)
    if finding.verdict != "fail" or intruder is None:
        return finding
    entry = intruder.path if intruder.through == "LD_PRELOAD" else Path(intruder.path).parent
    advice = (
        f"{intruder.through} puts {entry} ahead of the environment's own libraries. "
        "Take it out and check again."
    )
    is_cause = finding.cause == "library-mismatch"
    return replace(finding, advice=advice if is_cause else f"{finding.advice} Also, {advice}")


def _memory(target: Placement, finding: Finding) -> nvml.Memory | None:
    if target.gpu is None or finding.verdict == "pass":
        return None
    memory = nvml.memory(target.gpu)
    is_busy = memory and (memory.free < FULL_GPU_SHARE * memory.total or not memory.shareable)
    return memory if is_busy or finding.cause == "out-of-memory" else None
