"""Why one probe did not end well, and whose fault that is."""

import re
from dataclasses import dataclass
from functools import cached_property

from cuda_matrix.analysis import compatibility
from cuda_matrix.analysis.logs.scan import Sighting, scan_text
from cuda_matrix.catalog import frameworks, known_issues
from cuda_matrix.catalog.symptoms import Weight
from cuda_matrix.model.environment import Label
from cuda_matrix.model.finding import Finding
from cuda_matrix.model.observations import Observations, Probe
from cuda_matrix.support.text import sentence, shorten

GPU_RUNGS = ("runtime", "cublas", "cudnn", "framework")
BAD_FILES = ("library-missing", "library-mismatch", "python-abi")
OF_THE_STACK = (*BAD_FILES, "driver-too-old", "gpu-too-new", "gpu-too-old", "gpu-not-visible")
NEEDS_DRIVER = re.compile(r"lib(cuda|nvidia-[\w-]+)\.so[.\d]*: cannot open shared object")
CHECK_NEEDS_GPU = re.compile(
    r"is_available\(\)|no (CUDA )?GPU|Unknown backend:? '?(gpu|cuda)", re.I
)


def recognise(text: str) -> Sighting | None:
    """The most telling message that names a cause. What is not the stack's fault comes first.

    The probes measure what `matrix diagnose` has to infer, so its guesses are left out.
    """
    naming = [s for s in scan_text(text).sightings if _names_a_cause(s)]
    return min(naming, key=lambda sighting: not sighting.symptom.is_error, default=None)


def _names_a_cause(sighting: Sighting) -> bool:
    symptom = sighting.symptom
    if symptom.weight == Weight.HARMLESS:
        return False
    if symptom.cause is None:
        return symptom.no_kernel and symptom.weight < Weight.VAGUE
    return symptom.is_error or symptom.cause in OF_THE_STACK


def excused(probe: Probe, seen: Observations) -> bool:
    """Whether it failed only because this machine has no GPU."""
    if seen.machine.gpu:
        return False
    if probe.rung != "check":
        return bool(NEEDS_DRIVER.search(probe.detail))
    sighting = recognise(probe.output)
    blames_driver = sighting and sighting.symptom.cause in ("gpu-not-visible", "driver-too-old")
    return bool(
        blames_driver or NEEDS_DRIVER.search(probe.output) or CHECK_NEEDS_GPU.search(probe.output)
    )


@dataclass(frozen=True)
class Failure:
    probe: Probe
    label: Label
    seen: Observations

    def explain(self) -> Finding:
        """The first rule that has an answer. What is not the stack's fault is ruled out first."""
        for rule in (self._trouble, self._driver, self._check, self._named, self._misfit):
            if finding := rule():
                return finding
        return self._unknown()

    @cached_property
    def sighting(self) -> Sighting | None:
        """A framework that falls back to the CPU gives the real reason only in its output."""
        if self.probe.outcome == "wrong":
            return None
        own = recognise(self.probe.detail)
        if own and own.symptom.cause != "gpu-not-visible":
            return own
        return recognise(f"{self.probe.detail}\n{self.probe.output}")

    @property
    def reason(self) -> str:
        sighting, detail = self.sighting, self.probe.detail.partition("\n")[0]
        if sighting and sighting.quote.text not in detail:
            # Less a logger's time stamp and source line.
            line = re.sub(r"^\S+ [\d:.]+:? .*?\.(cc|h):\d+\] ", "", sighting.quote.text)
            within = sighting.quote.text in self.probe.detail
            detail = line if within else f"{shorten(detail, 80)}: {line}"
        # Its own message may run on for a paragraph.
        if len(detail) > 200 and (end := detail.find(". ", 60)) > 0:
            detail = detail[:end]
        return sentence(shorten(f"{self.probe.name}: {detail}", 400))

    def _finding(self, verdict: str, cause: str, advice: str) -> Finding:
        return Finding(verdict, cause, self.reason, advice)

    def _trouble(self) -> Finding | None:
        probe, sighting = self.probe, self.sighting
        if sighting and sighting.symptom.is_error and (cause := sighting.symptom.cause):
            return self._finding("error", cause, sighting.symptom.cell_advice)
        if probe.outcome == "timeout" and "compiling PTX" in probe.detail:
            advice = "Run again, since what was compiled is kept, or raise `jit_timeout`."
            return self._finding("error", "jit-timeout", advice)
        if probe.outcome == "timeout" and probe.rung in ("import", "control"):
            advice = "No GPU work had begun, so the machine may just be slow. Raise `timeout`."
            return self._finding("error", "unknown", advice)
        free = probe.facts.get("free_bytes", self.seen.fact("free_bytes"))
        starved = free is not None and free < compatibility.LOW_MEMORY_BYTES
        if starved and probe.rung in GPU_RUNGS and probe.outcome != "wrong" and not self._named():
            reason = f"{self.reason[:-1]}, with only {free >> 20} MiB of the GPU's memory free."
            advice = "See what holds the GPU's memory with nvidia-smi, free it and run again."
            return Finding("error", "out-of-memory", reason, advice)
        return None

    def _driver(self) -> Finding | None:
        if self.probe.rung != "driver":
            return None
        advice = "The host sees the GPU and the cell does not. Try --engine local to compare."
        return self._finding("error", "gpu-not-visible", advice)

    def _check(self) -> Finding | None:
        if self.probe.rung != "check":
            return None
        sighting, capability = self.sighting, self.seen.machine.capability
        advice = "Read the check's log."
        if self.probe.outcome == "timeout":
            advice = "Read the check's log, or raise its `timeout`."
        elif sighting and sighting.symptom.no_kernel and capability:
            advice = f"It has no code for this GPU: build it for sm_{capability.replace('.', '')}."
        last = "".join(self.probe.output.strip().splitlines()[-1:])
        reason = self.reason
        if last and not sighting:
            reason = sentence(f"{reason[:-1]}: {shorten(last.strip(' ='), 200)}")
        return Finding("fail", "check-failed", reason, advice)

    def _named(self) -> Finding | None:
        """The message itself names what is wrong with the installed files."""
        symptom = self.sighting.symptom if self.sighting else None
        if symptom and symptom.cause in BAD_FILES:
            return self._finding("fail", symptom.cause, symptom.cell_advice)
        return None

    def _misfit(self) -> Finding | None:
        cuda, seen = self.label.cuda, self.seen
        symptom = self.sighting.symptom if self.sighting else None
        said = symptom.cause if symptom else None
        on_gpu = self.probe.rung in GPU_RUNGS and seen.machine.gpu is not None
        if said == "driver-too-old" or (
            on_gpu and compatibility.driver_is_too_old(cuda, seen.machine)
        ):
            return self._finding("fail", "driver-too-old", compatibility.driver_advice(cuda, seen))
        if on_gpu and (cause := compatibility.library_misfit(cuda, seen)):
            reason = (
                f"CUDA {cuda} has no code for this GPU (compute capability "
                f"{seen.machine.capability}): {_tally(seen)}."
            )
            return Finding(
                "fail", cause, reason, compatibility.gpu_advice(cause, cuda, seen.machine)
            )
        if finding := self._known_fault():
            return finding
        if symptom and symptom.no_kernel and (cause := compatibility.kernel_misfit(cuda, seen)):
            return self._finding("fail", cause, compatibility.gpu_advice(cause, cuda, seen.machine))
        if symptom and not symptom.no_kernel and said in ("gpu-not-visible", "gpu-too-old"):
            return self._finding("fail", said, symptom.cell_advice)
        return None

    def _known_fault(self) -> Finding | None:
        probe, label, machine = self.probe, self.label, self.seen.machine
        for fault in known_issues.known() if machine.gpu and machine.capability else ():
            if fault.shows_in(
                probe.name, probe.outcome, f"{probe.detail}\n{probe.output}"
            ) and fault.affects(
                label.cuda, label.cudnn, machine.gpu or "", machine.capability or ""
            ):
                reason = f"A known fault, {fault.what}: {self.reason}"
                return Finding("fail", fault.cause, reason, f"{fault.mend} See {fault.source}")
        return None

    def _unknown(self) -> Finding:
        control = [probe for probe in self.seen.probes if probe.rung == "control"]
        title = frameworks.get(self.label.framework).title
        advice = "Read the cell's log, and try a neighbouring version."
        if self.probe.outcome == "timeout":
            advice = "If the GPU is shared or slow, raise `timeout`; otherwise this stack hangs."
        elif any(probe.is_bad for probe in control):
            advice = f"{title} fails on the CPU too, so look at its installation, not at the GPU."
        elif any(probe.outcome == "ok" for probe in control):
            advice = f"{title} is right on the CPU, so the fault is in its GPU path. {advice}"
        return self._finding("fail", "unknown", advice)


def _tally(seen: Observations) -> str:
    bad = [probe for probe in seen.probes if probe.is_bad and probe.rung in GPU_RUNGS]
    wrong = sum(probe.outcome == "wrong" for probe in bad)
    errors = [probe for probe in bad if probe.outcome != "wrong"]
    parts = []
    if errors:
        status = re.search(r"\b[A-Z]+_STATUS_\w+|\bcudaError\w+", errors[0].detail)
        parts.append(f"{_probes(len(errors))} failed" + (f" ({status[0]})" if status else ""))
    if wrong:
        parts.append(f"{_probes(wrong)} reported success with wrong numbers")
    return " and ".join(parts)


def _probes(count: int) -> str:
    return f"{count} probe{'s' * (count != 1)}"
