"""An examination as a person reads it: the stages, the files, and last the verdict and remedy."""

import os
import textwrap
from collections.abc import Iterator, Sequence

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.model.enums import Cause, FeatureState, Outcome, Stage, Verdict
from cuda_matrix.model.observations import Probe
from cuda_matrix.model.result import Result
from cuda_matrix.report import wording
from cuda_matrix.support.text import counted, plain, printable, shorten
from cuda_matrix.system.nvml import Memory
from cuda_matrix.tasks.check.examination import Examination
from cuda_matrix.tasks.check.origins import OWN, Copy, Origin

STAGES = {
    Stage.DRIVER: "driver",
    Stage.RUNTIME: "CUDA runtime",
    Stage.CUBLAS: "cuBLAS",
    Stage.CUDNN: "cuDNN",
    Stage.LIBRARY: "libraries",
    Stage.IMPORT: "import",
    Stage.FRAMEWORK: "on the GPU",
    Stage.PACKAGE: "packages",
    Stage.CONTROL: "on the CPU",
}


def render(examination: Examination) -> str:
    result = examination.result
    title = [frameworks.get(result.requested["framework"]).title, result.resolved["version"]]
    where = f"GPU {result.host['index']}: {result.place}" if result.gpu else "no GPU"
    blocks = [
        [f"{' '.join(filter(None, title))}, on {where}"],
        _indented(_stages(examination)),
        _indented(_features(result)),
        _indented(_files(examination.origins)),
        _indented(_holders(examination.memory)) if examination.memory else [],
        list(_verdict(examination)),
    ]
    return printable("\n\n".join("\n".join(block) for block in blocks if block)) + "\n"


def _indented(lines: Iterator[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _stages(examination: Examination) -> Iterator[str]:
    for stage, title in STAGES.items():
        if probes := [probe for probe in examination.probes if probe.stage == stage]:
            word, text = _summary(probes)
            word = "FAILED" if stage == examination.stage else word
            yield f"{word:8}{title:14}{shorten(plain(text), 150)}"


def _features(result: Result) -> Iterator[str]:
    for state in FeatureState if result.gpu else ():
        names = [name for name, found in result.features.items() if found == state]
        words = ", ".join(f"{name} {result.packages.get(name, '')}".strip() for name in names)
        word = state.upper() if state == FeatureState.FAILED else state
        yield from textwrap.wrap(words, 98, initial_indent=f"{word:8}", subsequent_indent=" " * 8)


def _summary(probes: Sequence[Probe]) -> tuple[str, str]:
    bad = [probe for probe in probes if probe.is_bad]
    good = [probe for probe in probes if probe.outcome == Outcome.OK]
    if bad:
        count = f"{len(bad)} of {len(bad) + len(good)}; first, " if len(bad) > 1 else ""
        return "FAILED", f"{count}{bad[0].name}: {bad[0].detail}"
    if not good:
        return "skipped", probes[0].detail
    right = sum(probe.is_right for probe in good)
    words = [p.detail for p in good[:1] if not p.is_right and p.stage != Stage.PACKAGE]
    words += [f"{counted(right, 'result')} right"] if right else []
    if waiting := [probe for probe in probes if probe.blocked_by and probe.problem]:
        return "skipped", f"{'; '.join(words)}; the rest needs {waiting[0].blocked_by}"
    return "ok", "; ".join(words) or good[0].detail


def _files(origins: Sequence[Origin]) -> Iterator[str]:
    """A family's parts go on one line, as far as they are from one folder."""
    groups: dict[tuple[str, str], list[Origin]] = {}
    for origin in origins:
        family = libraries.family_of(origin.library) or origin.library
        groups.setdefault((family, os.path.dirname(origin.file.path)), []).append(origin)
    for (family, _), members in groups.items():
        first = members[0]
        name = f"{family if len(members) > 1 else first.library} {first.version or ''}"
        more = f" and {len(members) - 1} more" if len(members) > 1 else ""
        yield f"{name:22}{_place(first.file, more)}"
        shadowed = {os.path.dirname(c.path): c for m in reversed(members) for c in m.shadows}
        for copy in shadowed.values():
            yield f"{'':22}shadows {_place(copy)}"


def _place(copy: Copy, more: str = "") -> str:
    path = copy.path.rpartition("-packages/")[2] if copy.through == OWN else copy.path
    return f"{path}{more} ({copy.through})"


def _holders(memory: Memory) -> Iterator[str]:
    mode = "" if memory.shareable else " It takes one process at a time."
    yield f"The GPU has {memory.free >> 20} of {memory.total >> 20} MiB free.{mode}"
    for holder in memory.holders:
        amount = "some" if holder.bytes is None else f"{holder.bytes >> 20} MiB"
        yield f"process {holder.pid} ({holder.name or 'not visible from here'}) holds {amount}"
    if not memory.holders and memory.free < memory.total / 2:
        yield "No process that holds it is visible from here. Look from the host, with nvidia-smi."


def _verdict(examination: Examination) -> Iterator[str]:
    result = examination.result
    cause = "" if result.cause == Cause.NONE else f" ({result.cause})"
    stage = f", at the stage '{STAGES[examination.stage]}'" if examination.stage else ""
    verdict = result.summary if result.verdict == Verdict.PASS else result.verdict
    yield plain(f"{verdict}{cause}{stage}. {result.reason}")
    yield from (f"Known issue: {wording.issue(issue)}" for issue in result.issues)
    yield from (f"Note: {note['text']}." for note in result.notes)
    if result.advice:
        yield f"What to do: {result.advice}"
