"""Probes each framework of one environment in place, with no configuration, Docker or network."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.enums import Cause, Stage, Verdict
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.finding import Finding, message
from cuda_matrix.model.host import Placement
from cuda_matrix.model.observations import ENV, Probe
from cuda_matrix.model.result import Result
from cuda_matrix.report.exit_code import Results, exit_code
from cuda_matrix.run.context import Context
from cuda_matrix.run.entries import result_of
from cuda_matrix.run.pipeline import CellRun
from cuda_matrix.support.progress import Event
from cuda_matrix.support.redaction import scrub_all
from cuda_matrix.system import nvml
from cuda_matrix.tasks.check import absence, origins
from cuda_matrix.tasks.check.origins import Origin

FULL_GPU_SHARE = 0.1


@dataclass(frozen=True)
class Examination(Event):
    """One framework on one GPU. It is sent as soon as it is known, and is not redacted."""

    result: Result
    probes: tuple[Probe, ...]
    # The first that breaks. None also when every probe ran and the fault is in what they loaded.
    stage: Stage | None
    origins: tuple[Origin, ...]
    # Only when memory is the trouble.
    memory: nvml.Memory | None

    def to_result(self) -> Result:
        more = {
            "rung": self.stage,
            "origins": list(map(asdict, self.origins)),
            "memory": self.memory and asdict(self.memory),
        }
        return replace(self.result.public(), extra=scrub_all(more))


def check(context: Context, python: Interpreter) -> Results:
    context.progress.say(f"Checking {python.executable} (Python {python.version})")
    results = []
    for examination in _examine(context, python):
        results.append(examination.to_result())
        context.progress.send(examination)
    return Results(results, exit_code(results, context.config))


def _examine(context: Context, python: Interpreter) -> Iterator[Examination]:
    """One cell after another, so that each has the GPU to itself."""
    host, pipeline = context.host, context.pipeline(keep=False)
    no_gpu = None if host.gpus or host.fault else absence.explain(host)
    for cell in context.config.cells:
        try:
            job = pipeline.admit(cell, None)
            runs, kept = pipeline.run(job), job.recipe.existing.kept if job.recipe.existing else {}
        except CellError as error:
            runs, kept = pipeline.stopped(cell, None, error), {}
        for run in runs:
            found = origins.trace(run.record.seen.loaded, python, kept) if run.record else []
            yield _examination(context, run, python, found, no_gpu)


def _examination(
    context: Context, run: CellRun, python: Interpreter, found: list[Origin], no_gpu: Finding | None
) -> Examination:
    """Adds what can be seen of this machine, and could not be from inside a cell."""
    finding, stage = run.judgement.finding, run.judgement.stage
    if no_gpu and finding.verdict == Verdict.UNTESTED:
        finding, stage = no_gpu, Stage.DRIVER
    elif context.host.fault and run.record:
        stage = stage or Stage.DRIVER
    finding, memory = _with_culprit(finding, found), _memory(run.placement, finding)
    if finding.cause == Cause.OUT_OF_MEMORY and memory and memory.holders:
        finding = replace(finding, advice=message("held"))
    run = replace(run, judgement=replace(run.judgement, finding=finding))
    result = result_of(run, context.config, context.engine.name, standalone=True)
    result = replace(result, reason=result.reason.replace(ENV, python.prefix))
    probes = run.record.seen.probes if run.record else ()
    return Examination(result, probes, stage, tuple(found), memory)


def _with_culprit(finding: Finding, found: Sequence[Origin]) -> Finding:
    """The judge knows that the files do not fit. Here we also know what let them in."""
    intruders = [
        origin.file for origin in found if origin.displaces_own and origin.library != "cuda"
    ]
    intruder = next((file for file in intruders if file.through.startswith("LD_")), None)
    if finding.verdict != Verdict.FAIL or intruder is None:
        return finding
    entry = intruder.path if intruder.through == "LD_PRELOAD" else Path(intruder.path).parent
    advice = message("intruder", variable=intruder.through, entry=entry)
    if finding.cause != Cause.LIBRARY_MISMATCH:
        advice = message("also", first=finding.advice, second=advice)
    return replace(finding, advice=advice)


def _memory(placement: Placement, finding: Finding) -> nvml.Memory | None:
    if placement.gpu is None or finding.verdict == Verdict.PASS:
        return None
    memory = nvml.memory(placement.gpu)
    is_busy = memory and (memory.free < FULL_GPU_SHARE * memory.total or not memory.shareable)
    return memory if is_busy or finding.cause == Cause.OUT_OF_MEMORY else None
