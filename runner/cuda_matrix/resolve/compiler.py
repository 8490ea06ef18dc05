"""What `compiler: true` takes from the conda channels."""

from cuda_matrix.catalog import features
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import Note
from cuda_matrix.resolve.cuda import stand_in
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions

# nvcc with its headers and static libraries. `cuda-nvcc` would choose a host compiler too.
NVCC = "cuda-nvcc-impl"
BUILD_TOOLS = "ninja;make"


def layers(cuda: str, is_packaged: bool, sources: Sources) -> tuple[dict[str, str], list[Note]]:
    """A CUDA from a folder or a base keeps its own nvcc."""
    if not is_packaged:
        return {"compiler": features.compiler(), "nvcc": BUILD_TOOLS}, []
    offered = sorted({versions.minor(v) for v in sources.conda.versions(NVCC)}, key=versions.parts)
    # A later one could make code that this runtime and its driver do not take.
    fitting = [
        v for v in offered if v in versions.Span(versions.cut(cuda, 1), versions.minor(cuda))
    ]
    if not fitting:
        raise UnavailableError(
            f"The channels have no nvcc for CUDA {versions.minor(cuda)}.",
            f"Use one of {', '.join(offered)}, or give a whole toolkit as `cuda: {{path: ...}}`.",
        )
    wanted, found = versions.minor(cuda), fitting[-1]
    specs = {"compiler": features.compiler(), "nvcc": f"{NVCC} {found}.*;{BUILD_TOOLS}"}
    return specs, [stand_in("nvcc", wanted, found)] * (found != wanted)
