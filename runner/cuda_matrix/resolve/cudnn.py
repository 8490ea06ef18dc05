"""Chooses a cell's cuDNN, and where it comes from."""

from dataclasses import replace

from cuda_matrix.catalog import libraries
from cuda_matrix.model.cell import LocalPath, Source
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.resolve.cuda import Supply, stand_in
from cuda_matrix.resolve.query import NoSolution
from cuda_matrix.resolve.release import Release
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO

FIRST_CUDA_WITH_WHEELS = 11


def choose(
    request: Source, found: str | None, cuda: str, release: Release, sources: Sources
) -> Supply:
    """`found` is the version in the folder, when the request is one."""
    if release.build.built_in:
        if request != AUTO:
            raise UnavailableError(
                f"{release} has cuDNN built in, so it cannot be given another.", "Use cudnn: auto."
            )
        return Supply(None)
    own = release.own_version("cudnn")
    tested = release.framework.tested_with(release.version)
    if tested and not (own and versions.begins(own, tested.cudnn)):
        own = tested.cudnn
    wanted = found if isinstance(request, LocalPath) else own if request == AUTO else request
    if wanted and own and versions.major(wanted) != versions.major(own):
        raise UnavailableError(
            f"{release} has no build for cuDNN {versions.major(wanted)}.",
            f"It is built for cuDNN {versions.major(own)}: use {versions.minor(own)}, or auto.",
        )
    if isinstance(request, LocalPath):
        return Supply(found, banned=(_wheel(cuda),))
    if wanted is None:
        return Supply(None)
    return _packaged(wanted, cuda, sources) or _nearest(wanted, cuda, request == AUTO, sources)


def _wheel(cuda: str) -> str:
    return libraries.families()["cudnn"].wheel_for(versions.major(cuda))


def _packaged(wanted: str, cuda: str, sources: Sources) -> Supply | None:
    name = _wheel(cuda)
    if versions.major(cuda) >= FIRST_CUDA_WITH_WHEELS:
        pin = sources.uv.newest(name, versions.specifier(wanted))
        if pin:
            return Supply(pin.version, wheels=(name,), pins={name: pin.version})
    found = _in_channels(cuda, wanted, sources)
    return Supply(found[-1], banned=(name,), conda=f"cudnn =={found[-1]}") if found else None


def _in_channels(cuda: str, short: str, sources: Sources) -> list[str]:
    """The channels' releases that begin with `short` and have a build for this CUDA."""

    def fits(version: str) -> bool:
        try:
            sources.conda.solve({"cuda": toolkit_spec(cuda), "cudnn": f"cudnn =={version}"})
        except NoSolution:
            return False
        return True

    found = [v for v in sources.conda.versions("cudnn") if versions.begins(v, short) and fits(v)]
    return sorted(found, key=versions.parts)


def toolkit_spec(cuda: str) -> str:
    """One version of conda's cuDNN has a build for each CUDA, which its dependency tells apart."""
    return f"cudatoolkit {versions.minor(cuda)}.*"


def _nearest(wanted: str, cuda: str, may_stand_in: bool, sources: Sources) -> Supply:
    offered = _in_channels(cuda, "", sources)
    if versions.major(cuda) >= FIRST_CUDA_WITH_WHEELS:
        pins = (sources.uv.newest(_wheel(cuda), s + wanted, lowest=s == ">") for s in "<>")
        offered += [pin.version for pin in pins if pin]
    length = max(2, len(versions.parts(wanted)))
    nearest = versions.neighbours(wanted, [versions.cut(version, length) for version in offered])
    higher = [v for v in nearest if v in versions.Span(wanted, versions.cut(wanted, 1))]
    if may_stand_in and higher and (supply := _packaged(higher[0], cuda, sources)):
        return replace(supply, notes=(stand_in("cuDNN", wanted, higher[0]),))
    raise UnavailableError(
        f"There is no cuDNN {wanted} for CUDA {versions.minor(cuda)} in the indexes or channels.",
        f"The nearest is {' or '.join(nearest)}."
        if nearest
        else "Supply it through `channels:` or `cudnn: {path: ...}`.",
    )
