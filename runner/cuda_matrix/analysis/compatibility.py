"""Whether a CUDA release, a GPU and a driver fit together, and what to do if they do not."""

import re
from collections.abc import Sequence

from cuda_matrix.catalog import toolkits
from cuda_matrix.model.observations import Machine, Observations
from cuda_matrix.support import versions

# With less than this free, handles and workspaces fail under every kind of status.
LOW_MEMORY_BYTES = 1 << 30


def driver_is_too_old(cuda: str | None, machine: Machine) -> bool:
    toolkit = toolkits.find(cuda)
    if toolkit is None or machine.driver is None:
        return False
    return versions.parts(machine.driver) < versions.parts(toolkit.driver)


def driver_advice(cuda: str | None, seen: Observations) -> str:
    toolkit, supported = toolkits.find(cuda), seen.fact("cuda")
    upgrade = "Upgrade the driver"
    if toolkit and driver_is_too_old(cuda, seen.machine):
        upgrade += f" to {toolkit.driver} or newer"
    return f"{upgrade}, or use {f'CUDA {supported} or older' if supported else 'an older CUDA'}."


def library_misfit(cuda: str | None, seen: Observations) -> str | None:
    """`gpu-too-new` or `gpu-too-old`, if cuBLAS was seen to have no native code for this GPU."""
    toolkit, capability = toolkits.find(cuda), seen.machine.capability
    if seen.native_code is not False or toolkit is None or capability is None:
        return None
    if toolkit.dropped(capability):
        return "gpu-too-old"
    return "gpu-too-new" if toolkit.predates(capability) else None


def kernel_misfit(cuda: str | None, seen: Observations) -> str | None:
    """The same for a framework that says that it has no kernel for this GPU."""
    capability = seen.machine.capability or "0"
    names = " ".join(seen.fact("architectures") or ())
    built = [int(number) / 10 for number in re.findall(r"sm_(\d+)", names)]
    toolkit = toolkits.find(seen.fact("built_for_cuda") or cuda)
    if not built and toolkit and toolkit.gpus:
        built = [float(toolkit.gpus.first), float(toolkit.gpus.last)]
    return side(capability, built)


def side(capability: str, built: Sequence[float]) -> str | None:
    """`gpu-too-new` or `gpu-too-old`, if the GPU lies outside the capabilities that were built."""
    if built and float(capability) < min(built):
        return "gpu-too-old"
    return "gpu-too-new" if built and float(capability) > max(built) else None


def gpu_advice(cause: str, cuda: str | None, machine: Machine) -> str:
    made = [toolkit.version for toolkit in toolkits.made_for(machine.capability or "0")]
    if not made or versions.minor(cuda or "") in made:
        release = "a newer" if cause == "gpu-too-new" else "an older"
        return f"Use {release} release that is built for compute capability {machine.capability}."
    if cause == "gpu-too-new":
        return f"Use CUDA {made[0]} or newer on this GPU."
    return f"Use CUDA {made[-1]} or older on this GPU."
