"""Chooses the framework's build, release and Python, and learns what it asks for by itself."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import msgspec
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.catalog.frameworks import Build, Framework
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.errors import InfrastructureError, UnavailableError
from cuda_matrix.model.lock import Note
from cuda_matrix.resolve.query import NoSolution, Pin, Pins, Query
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions, workers
from cuda_matrix.support.text import shorten
from cuda_matrix.support.versions import AUTO

# A release's companions, such as its TensorBoard, can reach the index a few days after it.
GRACE = timedelta(days=7)
# Built from source, these would take long and prove nothing about the released stack.
COMPILED = ("numpy", "scipy", "h5py", "grpcio", "ml-dtypes", "jaxlib", "fastrlock")
# Old source distributions need today's build tools; PyTorch's index gives no upload times.
UNDATED = ("setuptools", "wheel")
UNDATED_ON_TORCH_INDEX = ("torch", "triton")


@dataclass(frozen=True)
class Release:
    framework: Framework
    build: Build
    version: str
    # The question that `own` answers: this release alone, as of its date.
    query: Query
    own: Pins
    notes: tuple[Note, ...] = ()

    def __str__(self) -> str:
        title = self.framework.title
        return title if self.framework.native_only else f"{title} {self.version}"

    def own_version(self, family: str) -> str | None:
        pins = (pin for pin in self.own.values() if libraries.family_of_wheel(pin.name) == family)
        return next((pin.version for pin in pins), None)


@dataclass(frozen=True)
class Limits:
    """What a cell's requirements leave open."""

    # The best first.
    pythons: Sequence[str]
    releases: str = ""
    # Those for which every requirement that was named exists.
    hopeful: Collection[str] = ()


def choose(
    cell: Cell, cuda: str, driver_cuda: str | None, limits: Limits, sources: Sources
) -> Release:
    """The newest release that fits the request, in the first build that has one."""
    framework = frameworks.get(cell.framework)
    builds = [b for b in framework.builds if cell.version == AUTO or cell.version in b.versions]
    fitting = _fitting(builds, cuda, driver_cuda)
    for build in fitting:
        pins = _newest_by_python(cell, build, limits, sources)
        if pins:
            return _resolve(framework, build, pins, sources)
    raise _no_release(cell, framework, builds, fitting, cuda, sources)


def of_vendor(release: Release, cuda: str, may_be_built_in: bool, sources: Sources) -> Release:
    """The vendor's own build of this release for this CUDA, if there is one and it can be had."""
    version, python = Version(release.version).public, release.query.python
    builds = (b for b in release.framework.vendor_builds if may_be_built_in or not b.built_in)
    build = next(
        (b for b in builds if version in b.versions and "." in cuda and cuda in b.cuda), None
    )
    if build is None:
        return release
    try:
        if pin := _newest(build, SpecifierSet(f"=={version}"), python, sources):
            return _resolve(release.framework, build, {python: pin}, sources)
        why = "is not on its index"
    except InfrastructureError:
        why = "could not be reached"
    text = (
        f"{release.framework.title}'s own build for CUDA {build.cuda} {why}, so this is {release}"
    )
    note = Note("not-vendor-build", f"{text} with other libraries")
    return replace(release, notes=(*release.notes, note))


def _fitting(builds: list[Build], cuda: str, driver_cuda: str | None) -> list[Build]:
    if cuda != AUTO:
        return [build for build in builds if cuda in build.cuda]
    # What a plain install would give, and of that first what the driver can run.
    plain = [build for build in builds if not build.index]
    supported = versions.Span(last=driver_cuda or "")
    return sorted(plain, key=lambda build: versions.cut(build.cuda.first, 1) not in supported)


def pythons_for(cell: Cell, sources: Sources) -> list[str]:
    wanted = [p for p in sources.pythons if cell.python == AUTO or versions.agree(p, cell.python)]
    if not wanted:
        nearest = " or ".join(versions.neighbours(cell.python, sources.pythons))
        raise UnavailableError(
            f"The channels have no Python {cell.python}.", f"Use python: {nearest}."
        )
    return [cell.python] if len(versions.parts(cell.python)) > 2 else wanted


def _newest_by_python(cell: Cell, build: Build, limits: Limits, sources: Sources) -> dict[str, Pin]:
    """The newest release that any of the Pythons can install, for each Python that can."""
    specifiers, pythons = build.versions.specifiers & limits.releases, limits.pythons
    if cell.version != AUTO:
        specifiers &= versions.specifier(cell.version)
    pins = workers.each(lambda python: _newest(build, specifiers, python, sources), pythons)
    found = {python: pin for python, pin in zip(pythons, pins, strict=True) if pin}
    newest = max((Version(pin.version) for pin in found.values()), default=None)
    return {python: pin for python, pin in found.items() if Version(pin.version) == newest}


def _newest(build: Build, specifiers: SpecifierSet, python: str, sources: Sources) -> Pin | None:
    """The default index lists the releases and dates them. Not all are on PyTorch's, too."""
    while pin := sources.uv.newest(build.binary, str(specifiers), python=python):
        if not build.index:
            return pin
        tagged = f"=={pin.version}+{build.index}"
        if own := sources.uv.newest(build.binary, tagged, python=python, torch_index=build.index):
            return replace(own, uploaded=pin.uploaded)
        specifiers &= f"<{pin.version}"
    return None


def _resolve(framework: Framework, build: Build, pins: dict[str, Pin], sources: Sources) -> Release:
    """On the newest Python for which the release's dependencies can be had too."""
    refusals = []
    for python, pin in pins.items():
        extra = f"[{build.extra}]" if build.extra else ""
        version = (
            pin.version if build.binary == build.package else Version(pin.version).base_version
        )
        query = Query(
            requirements=(f"{build.package}{extra}=={version}", "numpy"),
            python=python,
            overrides=tuple(map(never, framework.drop)),
            before=pin.uploaded and pin.uploaded + GRACE,
            undated=UNDATED + (UNDATED_ON_TORCH_INDEX if build.index else ()),
            torch_index=build.index,
        )
        if framework.native_only:
            query = replace(query, requirements=("numpy",), before=None)
        for attempt in (query, replace(query, wheels_only=(*COMPILED, build.binary))):
            try:
                return Release(framework, build, version, attempt, sources.uv.compile(attempt))
            except NoSolution as refusal:
                refusals.append(refusal)
    if any(pin.uploaded for pin in pins.values()):
        undated = {python: replace(pin, uploaded=None) for python, pin in pins.items()}
        why = f"its dependencies are today's, since those of its time cannot be had: {refusals[-1]}"
        note = Note("undated", shorten(why, 300).rstrip("."))
        return replace(_resolve(framework, build, undated, sources), notes=(note,))
    raise UnavailableError(
        f"The dependencies of {framework.title} {version} cannot be installed: {refusals[0]}",
        "Try another release of it, or add the index that has them under `indexes:`.",
    )


def never(name: str) -> str:
    """The override that removes a dependency."""
    return f"{name}; sys_platform == 'never'"


def _no_release(
    cell: Cell,
    framework: Framework,
    builds: list[Build],
    fitting: list[Build],
    cuda: str,
    sources: Sources,
) -> UnavailableError:
    """Finds which part of the request is at fault, asking only the default index."""
    sources.require_an_index()
    title = framework.title if cell.version == AUTO else f"{framework.title} {cell.version}"

    def pythons(build: Build) -> list[str]:
        plain = msgspec.structs.replace(build, index=None)
        return list(_newest_by_python(cell, plain, Limits(sources.pythons), sources))

    if cell.python != AUTO:
        for build in fitting:
            if others := [p for p in pythons(build) if not versions.agree(p, cell.python)]:
                nearest = " or ".join(versions.neighbours(cell.python, others))
                return UnavailableError(
                    f"{title} has no wheel for Python {cell.python}.",
                    f"Use python: {nearest}, or auto.",
                )
    unfitting = [b for b in builds if b not in fitting]
    if existing := [b for b in unfitting if cell.version == AUTO or pythons(b)]:
        spans = sorted({build.cuda for build in existing}, key=lambda s: versions.parts(s.first))
        built_in = any(build.built_in for build in existing) and cell.version != AUTO
        return UnavailableError(
            f"{title} has no build for CUDA {cuda}"
            + (": its wheels have CUDA built in." if built_in else "."),
            f"It has builds for CUDA {', '.join(map(str, spans))}.",
        )
    nearest = " or ".join(_nearest_releases(cell, framework, sources))
    return UnavailableError(
        f"The indexes have no CUDA build of {title} for this platform.",
        f"The nearest is {nearest}." if nearest else "Check the version and `indexes:`.",
    )


def _nearest_releases(cell: Cell, framework: Framework, sources: Sources) -> list[str]:
    if cell.version == AUTO:
        return []
    names = list(dict.fromkeys(build.binary for build in framework.builds))[:2]
    pins = (
        sources.uv.newest(name, side + cell.version, python=python, lowest=side == ">")
        for name in names
        for python in sources.pythons
        for side in "<>"
    )
    real = [p.version for p in pins if p and any(p.version in b.versions for b in framework.builds)]
    return versions.neighbours(cell.version, real)
