"""Chooses among a symptom's candidates by what the log says of the stack."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cuda_matrix.analysis import compatibility
from cuda_matrix.analysis.logs.scan import Quote, Sighting
from cuda_matrix.catalog import known_issues, toolkits
from cuda_matrix.catalog.symptoms import Symptom, Weight
from cuda_matrix.model.observations import Machine
from cuda_matrix.support import versions
from cuda_matrix.tasks.diagnose.facts import Fact, Facts

AMPLE_BYTES = 2 * compatibility.LOW_MEMORY_BYTES


@dataclass(frozen=True)
class Inference:
    cause: str
    reason: str
    quotes: tuple[Quote, ...]
    # Empty where the cause's usual advice will do.
    advice: str = ""
    # False if the facts only make it the likeliest.
    certain: bool = True


def infer(sighting: Sighting, facts: Facts) -> Inference | None:
    """Facts only ever choose a cause that the message allows."""
    symptom = sighting.symptom
    allowed = {symptom.cause, *symptom.candidates}
    rules = (
        _old_driver,
        _not_built_for,
        _beyond_cuda,
        _known_fault,
        _starved,
        _not_starved,
        _by_age,
    )
    found = (inference for rule in rules for inference in rule(sighting, facts))
    return next((inference for inference in found if inference.cause in allowed), None)


def is_ruled_out(symptom: Symptom, facts: Facts) -> bool:
    """Whether the message's usual cause cannot hold for the GPUs that the log names."""
    span = symptom.likely.get(symptom.cause or "")
    gpus = facts.capabilities
    return bool(span and gpus and not any(gpu.value in span for gpu in gpus))


def _old_driver(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    cuda, driver, supported = facts.cuda, facts.driver, facts.driver_cuda
    if cuda is None:
        return
    older = f"a build for CUDA {supported.value} or older" if supported else "an older CUDA"
    toolkit = next((t for t in toolkits.known() if versions.begins(t.version, cuda.value)), None)
    if (
        driver
        and toolkit
        and compatibility.driver_is_too_old(toolkit.version, Machine(driver=driver.value))
    ):
        reason = f"CUDA {cuda.value} needs driver {toolkit.driver}, and this is {driver.value}."
        advice = f"Upgrade the driver to {toolkit.driver} or newer, or use {older}."
        yield Inference("driver-too-old", reason, (cuda.quote, driver.quote), advice)
    if supported:
        # Within a major an older driver runs native code, but cannot compile PTX.
        depth = 2 if sighting.symptom.no_kernel or sighting.symptom.cause == "driver-too-old" else 1
        if versions.parts(supported.value)[:depth] < versions.parts(cuda.value)[:depth]:
            reason = f"The driver supports CUDA {supported.value}, and this is CUDA {cuda.value}."
            advice = f"Upgrade the driver, or use {older}."
            yield Inference("driver-too-old", reason, (cuda.quote, supported.quote), advice)


def _not_built_for(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    if (built := facts.architectures) is None:
        return
    for capability in facts.capabilities:
        cause = compatibility.side(capability.value, built.value)
        # Native code also runs on later GPUs of its major.
        covered = cause == "gpu-too-new" and int(max(built.value)) == versions.major(
            capability.value
        )
        if cause and (sighting.symptom.no_kernel or not covered):
            reason = (
                f"The build has code for compute capability {min(built.value)} to "
                f"{max(built.value)}, and this GPU has {capability.value}."
            )
            yield _misfit(cause, reason, capability, built.quote, facts)


def _beyond_cuda(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    if (cuda := facts.cuda) is None:
        return
    # Several, if the log gives only the major.
    releases = [t for t in toolkits.known() if t.gpus and versions.begins(t.version, cuda.value)]
    for capability in facts.capabilities if releases else ():
        gpu = capability.value
        if any(toolkit.gpus and gpu in toolkit.gpus for toolkit in releases):
            continue
        reason = f"CUDA {cuda.value} predates this GPU (compute capability {gpu})."
        if releases[0].dropped(gpu):
            reason = f"CUDA {cuda.value} has dropped this GPU (compute capability {gpu})."
            yield _misfit("gpu-too-old", reason, capability, cuda.quote, facts)
        # A later GPU of the same major runs the older code, save where a known fault says not.
        elif releases[-1].predates(gpu) or sighting.symptom.no_kernel or _faults(sighting, facts):
            yield _misfit("gpu-too-new", reason, capability, cuda.quote, facts)


def _known_fault(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    for fault in _faults(sighting, facts):
        quotes = tuple(f.quote for f in (facts.cuda, facts.cudnn, *facts.capabilities[:1]) if f)
        advice = f"{fault.mend} See {fault.source}"
        yield Inference(fault.cause, f"A known fault: {fault.what}.", quotes, advice)


def _starved(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    free = facts.free_bytes
    if free and free.value < compatibility.LOW_MEMORY_BYTES and sighting.weight >= Weight.EFFECT:
        reason = f"A call failed with only {free.value >> 20} MiB of the GPU's memory free."
        yield Inference("out-of-memory", reason, (free.quote,))


def _not_starved(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    """Only a figure from the moment of the failure can acquit, since frameworks preallocate."""
    free, is_guess = facts.free_at_failure, sighting.weight == Weight.EFFECT
    if (
        free
        and free.value >= AMPLE_BYTES
        and is_guess
        and sighting.symptom.cause == "out-of-memory"
    ):
        reason = (
            f"A library did not start though {free.value >> 20} MiB were free, so it most likely "
            "does not suit this CUDA or this framework."
        )
        yield Inference("library-mismatch", reason, (free.quote,), certain=False)


def _by_age(sighting: Sighting, facts: Facts) -> Iterator[Inference]:
    for cause, span in sighting.symptom.likely.items():
        if facts.capabilities and all(one.value in span for one in facts.capabilities):
            gpu = facts.capabilities[0]
            age = "newer" if cause == "gpu-too-new" else "older"
            reason = (
                f"{sighting.symptom.meaning} With compute capability {gpu.value}, the GPU is most "
                f"likely {age} than all that it was built for."
            )
            advice = _gpu_advice(cause, gpu.value, facts)
            yield Inference(cause, reason, (gpu.quote,), advice, certain=False)


def _faults(sighting: Sighting, facts: Facts) -> list[known_issues.KnownIssue]:
    if not facts.capabilities:
        return []
    cuda, cudnn, gpu = (f.value if f else None for f in (facts.cuda, facts.cudnn, facts.gpu))
    return [
        fault
        for fault in known_issues.known()
        if _reads_like(fault, sighting.quote.text)
        and fault.affects(cuda, cudnn, gpu or "", facts.capabilities[0].value)
    ]


def _reads_like(fault: known_issues.KnownIssue, line: str) -> bool:
    """A log names no probe, so a fault goes by its message, or else by cuDNN's being named."""
    return bool(re.search(fault.text, line) if fault.text else fault.cudnn and "CUDNN" in line)


def _misfit(cause: str, reason: str, gpu: Fact[str], quote: Quote, facts: Facts) -> Inference:
    return Inference(cause, reason, (gpu.quote, quote), _gpu_advice(cause, gpu.value, facts))


def _gpu_advice(cause: str, capability: str, facts: Facts) -> str:
    cuda = facts.cuda.value if facts.cuda else None
    advice = compatibility.gpu_advice(cause, cuda, Machine(capability=capability))
    target = capability.replace(".", "")
    return f"{advice} The framework and each compiled extension need code for sm_{target}."
