"""What the versions alone say, before anything is downloaded."""

from collections.abc import Iterator

from cuda_matrix.analysis import compatibility, issues
from cuda_matrix.analysis.compatibility import Facts
from cuda_matrix.catalog import known_issues
from cuda_matrix.model.enums import Cause, Prediction
from cuda_matrix.support import versions
from cuda_matrix.tasks.predict.evidence import Evidence
from cuda_matrix.tasks.predict.hardware import Hardware


def evidence(facts: Facts) -> Iterator[Evidence]:
    # A CUDA that predates the GPU may yet have PTX for it, which only its files can tell.
    for conflict in (compatibility.driver_for_gpu(facts), compatibility.cuda_for_gpu(facts)):
        if conflict and conflict.blocks:
            yield Evidence.of(conflict, Prediction.CANNOT_RUN)
    if driver := compatibility.driver_for_cuda(facts):
        yield Evidence.of(driver, Prediction.CANNOT_RUN if driver.blocks else Prediction.NATIVE)
    elif facts.cuda:
        yield Evidence(f"Driver {facts.driver}", Prediction.NATIVE, f"supports CUDA {facts.cuda}")
    for issue in issues.matching(facts):
        if issue.cause == Cause.GPU_TOO_OLD:
            part = f"cuDNN {facts.cudnn}" if issue.cudnn else f"CUDA {facts.cuda}"
            detail = f"does not support this GPU: {issue.summary}"
            yield Evidence(part, Prediction.CANNOT_RUN, detail, issue.cause, issues.advice(issue))


def obstacle(facts: Facts) -> Evidence | None:
    return next((x for x in evidence(facts) if x.prediction == Prediction.CANNOT_RUN), None)


def last_cudnn(hardware: Hardware) -> str | None:
    """The last that supports the GPU, if a later one has dropped it."""
    for issue in known_issues.known():
        first = issue.cudnn.first if issue.cudnn and issue.cause == Cause.GPU_TOO_OLD else ""
        if first and issue in issues.matching(hardware.facts(cudnn=first)):
            major, minor = versions.parts(first)[:2]
            return f"{major}.{minor - 1}"
    return None
