"""What the versions alone say, before anything is downloaded."""

from collections.abc import Iterator

from cuda_matrix.analysis.gpu_code import CANNOT_RUN, NATIVE
from cuda_matrix.catalog import predictions, toolkits
from cuda_matrix.catalog.known_issues import KnownIssue
from cuda_matrix.support import versions
from cuda_matrix.support.versions import Span
from cuda_matrix.tasks.predict.evidence import Evidence
from cuda_matrix.tasks.predict.machine import Hardware


def evidence(machine: Hardware, cuda: str | None, cudnn: str | None) -> Iterator[Evidence]:
    yield from _driver_and_gpu(machine)
    if cuda:
        yield from _toolkit(machine, cuda)
    for fault in known_faults(machine, cuda, cudnn):
        if fault.cause == "gpu-too-old":
            part = f"cuDNN {cudnn}" if fault.cudnn else f"CUDA {cuda}"
            detail = f"does not support this GPU: {fault.what}"
            yield Evidence(part, CANNOT_RUN, detail, fault.cause, fault.mend)


def obstacle(
    machine: Hardware, cuda: str | None = None, cudnn: str | None = None
) -> Evidence | None:
    return next((x for x in evidence(machine, cuda, cudnn) if x.prediction == CANNOT_RUN), None)


def known_faults(machine: Hardware, cuda: str | None, cudnn: str | None) -> list[KnownIssue]:
    # A bare major would lie in every range of that major.
    cuda, cudnn = (v if v and len(versions.parts(v)) > 1 else None for v in (cuda, cudnn))
    stack = (cuda, cudnn, machine.gpu.name, machine.gpu.capability)
    return [fault for fault in predictions.faults_of_gpus() if fault.affects(*stack)]


def last_cudnn(machine: Hardware) -> str | None:
    """The last that supports the GPU, if a later one has dropped it."""
    for fault in predictions.faults_of_gpus():
        first = Span.parse(fault.cudnn or "").first
        if first and fault.cause == "gpu-too-old" and fault in known_faults(machine, None, first):
            major, minor = versions.parts(first)[:2]
            return f"{major}.{minor - 1}"
    return None


def gpu_advice(machine: Hardware, cuda: str | None, too_old: bool) -> str:
    capability = machine.gpu.capability
    made = [toolkit.version for toolkit in toolkits.made_for(capability)]
    if not made or not cuda or any(versions.agree(cuda, version) for version in made):
        release = "an older" if too_old else "a newer"
        return f"Use {release} release, one that is built for compute capability {capability}."
    return f"Use CUDA {made[-1]} or older." if too_old else f"Use CUDA {made[0]} or newer."


def _driver_and_gpu(machine: Hardware) -> Iterator[Evidence]:
    gpu, part, branch = machine.gpu, f"Driver {machine.driver}", int(machine.toolkit.branch)
    first = next((toolkit.branch for toolkit in toolkits.made_for(gpu.capability)), "0")
    if branch < int(first):
        detail = f"is older than {gpu.name}, which needs {first} or newer"
        yield Evidence(part, CANNOT_RUN, detail, "driver-too-old", f"Use driver {first} or newer.")
    elif gpu.last_driver and branch > int(gpu.last_driver):
        detail = f"no longer supports {gpu.architecture} GPUs"
        yield Evidence(part, CANNOT_RUN, detail, "gpu-too-old", f"Use driver {gpu.last_driver}.")


def _toolkit(machine: Hardware, cuda: str) -> Iterator[Evidence]:
    # A release that is newer than the table, or known only by its major, is as its major's first.
    of_major = (t for t in toolkits.known() if versions.major(t.version) == versions.major(cuda))
    toolkit = toolkits.find(cuda) or next(of_major, None)
    if toolkit is None:
        return
    if toolkit.dropped(machine.gpu.capability):
        detail = f"no longer supports compute capability {machine.gpu.capability}"
        advice = gpu_advice(machine, cuda, too_old=True)
        yield Evidence(f"CUDA {cuda}", CANNOT_RUN, detail, "gpu-too-old", advice)
    part = f"Driver {machine.driver}"
    if machine.driver not in Span(toolkit.driver):
        detail = f"is too old for CUDA {cuda}, which needs {toolkit.driver}"
        advice = f"Upgrade it, or use CUDA {machine.toolkit.version} or older."
        yield Evidence(part, CANNOT_RUN, detail, "driver-too-old", advice)
    elif int(machine.toolkit.branch) < int(toolkit.branch):
        detail = f"runs CUDA {cuda} under minor-version compatibility, without its newer PTX"
        yield Evidence(part, NATIVE, detail)
    else:
        yield Evidence(part, NATIVE, f"supports CUDA {cuda}")
