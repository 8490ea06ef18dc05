"""Which known message, if any, explains a probe's failure."""

import re
from collections.abc import Sequence

from cuda_matrix.analysis import endings
from cuda_matrix.analysis.logs.scan import Quote, Sighting, scan_text
from cuda_matrix.catalog import symptoms
from cuda_matrix.catalog.symptoms import Weight
from cuda_matrix.model.enums import Cause, Outcome, Problem, Stage
from cuda_matrix.model.observations import Observations, Probe

BAD_FILES = (Cause.LIBRARY_MISSING, Cause.LIBRARY_MISMATCH, Cause.PYTHON_ABI)
OF_THE_STACK = (
    *BAD_FILES,
    Cause.DRIVER_TOO_OLD,
    Cause.GPU_TOO_NEW,
    Cause.GPU_TOO_OLD,
    Cause.GPU_NOT_VISIBLE,
)
NEEDS_DRIVER = re.compile(r"lib(cuda|nvidia-[\w-]+)\.so[.\d]*: cannot open shared object")
CHECK_NEEDS_GPU = re.compile(
    r"is_available\(\)|no (CUDA )?GPU|Unknown backend:? '?(gpu|cuda)", re.I
)


def of_probe(probe: Probe) -> Sighting | None:
    """A framework that falls back to the CPU gives the real reason only in its output."""
    if probe.outcome == Outcome.WRONG:
        return None
    problem = probe.problem or (Problem.ON_CPU if probe.outcome == Outcome.CPU else None)
    # With a problem, the detail is in our own words.
    detail = "" if problem else probe.detail
    quote = Quote(0, 0, probe.detail.partition("\n")[0])
    reported = [
        Sighting(s, s.weight, quote) for s in symptoms.known() if problem and s.reported == problem
    ]
    if probe.stage == Stage.CHECK:
        found = [recognise(ending, reported) for ending in endings.of(probe.output)]
        # One failure of its own is enough, whatever else went wrong.
        return min(found, key=lambda sighting: bool(sighting and sighting.symptom.is_error))
    own = recognise(detail, reported)
    if own and own.symptom.cause != Cause.GPU_NOT_VISIBLE:
        return own
    return recognise(f"{detail}\n{probe.output}", reported)


def recognise(text: str, reported: Sequence[Sighting] = ()) -> Sighting | None:
    """The most telling message that names a cause. What is not the stack's fault comes first.

    The probes measure what `matrix diagnose` has to infer, so its guesses are left out.
    """
    sightings = sorted([*reported, *scan_text(text).sightings], key=lambda s: s.rank)
    naming = filter(_names_a_cause, sightings)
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
    if probe.stage not in (Stage.CHECK, Stage.PACKAGE):
        return bool(NEEDS_DRIVER.search(probe.detail))
    if probe.problem == Problem.OTHER_PYTHON:
        return False
    return all(map(_wants_gpu, endings.of(probe.output)))


def _wants_gpu(ending: str) -> bool:
    sighting, causes = recognise(ending), (Cause.GPU_NOT_VISIBLE, Cause.DRIVER_TOO_OLD)
    blames_driver = sighting and sighting.symptom.cause in causes
    return bool(blames_driver or NEEDS_DRIVER.search(ending) or CHECK_NEEDS_GPU.search(ending))
