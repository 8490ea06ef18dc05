"""What is particular to a GPU package: its code for this GPU, and its framework's release."""

from collections import Counter

import msgspec

from cuda_matrix.analysis import gpu_code
from cuda_matrix.catalog import frameworks, packages
from cuda_matrix.model.enums import Cause, Outcome, Prediction, Problem, Verdict
from cuda_matrix.model.environment import Label
from cuda_matrix.model.finding import Finding, Message, message
from cuda_matrix.model.observations import Observations, Probe
from cuda_matrix.support import versions
from cuda_matrix.system.binaries.model import Binary, Target

BEST_FIRST = (Prediction.NATIVE, Prediction.JIT, Prediction.CANNOT_RUN)


def with_code_judged(probe: Probe, capability: str) -> Probe:
    """One file that can run is enough, since a package may have one for each generation."""
    fits = {}
    for path, units in probe.facts["binaries"].items():
        counts = {frozenset(Target(a, s, tuple(isa)) for a, s, isa in u): n for u, n in units}
        if fit := gpu_code.of(Binary(path, Counter(counts)), capability):
            fits[path] = fit
    path, fit = min(fits.items(), key=lambda entry: BEST_FIRST.index(entry[1].prediction))
    probe = msgspec.structs.replace(
        probe, detail=f"{path} {fit.detail}", facts={"gpu_code": fit.cause}
    )
    if fit.prediction != Prediction.CANNOT_RUN:
        return probe
    return msgspec.structs.replace(probe, outcome=Outcome.FAILED, problem=Problem.NO_CODE)


def other_release(name: str, label: Label, seen: Observations, failure: Message) -> Finding | None:
    """Why a package failed, if it is not the release that goes with its framework's."""
    package, version = packages.known().get(name), seen.packages.get(name, "").partition("+")[0]
    if not (package and label.version and package.framework == label.framework):
        return None
    release = package.release_for(label.version)
    if release is None or versions.begins(version, release):
        return None
    framework = f"{frameworks.get(label.framework).title} {label.version}"
    reason = message(
        "other-release", name=name, version=version, framework=framework, failure=failure
    )
    pin = f"{name}=={release}" + ".*" * (release.count(".") == 1)
    advice = message("matching-release", name=name, release=release, pin=pin)
    return Finding(Verdict.FAIL, Cause.LIBRARY_MISMATCH, reason, advice)
