"""Chooses a cell's CUDA, and where it comes from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from cuda_matrix.catalog import libraries, toolkits
from cuda_matrix.catalog.libraries import TOOLKIT_WHEEL
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import Note
from cuda_matrix.resolve.query import Query
from cuda_matrix.resolve.release import Release
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO, Span

# The toolkit wheel's extras that are not named for a library family.
COMPILER_EXTRAS = ("nvcc", "crt", "cccl")


@dataclass(frozen=True)
class Supply:
    """How a cell gets CUDA or cuDNN."""

    version: str | None
    # Wheels to install, and wheels to hold at this release should anything else ask for them.
    wheels: tuple[str, ...] = ()
    pins: Mapping[str, str] = field(default_factory=dict)
    # Wheels that must not be installed, because the files come from elsewhere.
    banned: tuple[str, ...] = ()
    conda: str | None = None
    # A wheel to take only the headers of, since a runtime image has none.
    headers: str | None = None
    notes: tuple[Note, ...] = ()


def choose(
    request: str, cuda_from: str, release: Release, driver_cuda: str | None, sources: Sources
) -> Supply:
    external = cuda_from != "packages"
    if release.build.built_in:
        return Supply(release.build.cuda.first)
    own = release.own_version("cudart")
    if own is None and release.framework.bundled:
        raise UnavailableError(
            f"The indexes' {release} does not depend on CUDA, so it is not a CUDA build.",
            "Check that no index ahead of the default one serves a CPU build.",
        )
    tested = release.framework.tested_with(release.version)
    wanted = tested.cuda if request == AUTO and tested else request
    own_fits = own and (wanted == AUTO or versions.minor(own) == wanted) and not external
    # A build that is made for this CUDA keeps its pins. So does one from before NVIDIA's wheels.
    is_exact = request == AUTO or release.framework.vendor_builds
    if own and own_fits and (is_exact or not toolkits.comes_as_wheels(own)):
        return _own(release, own, sources)
    if wanted == AUTO and own:
        wanted = versions.minor(own)
    # A folder's file names may give only the major. The probes will see the rest.
    if len(versions.parts(wanted)) < 2 and cuda_from != "path":
        wanted = _newest(wanted, release.build.cuda, driver_cuda, sources)
    if external:
        return _external(wanted, release, sources, with_headers=cuda_from == "base")
    supply = _packaged(wanted, release, sources)
    if supply is None and request == AUTO:
        supply = _next_higher(wanted, release, sources)
    if supply is None:
        raise _no_toolkit(wanted, sources)
    return supply


def _own(release: Release, runtime: str, sources: Sources) -> Supply:
    """The framework's own choice, named for the release that its runtime and cuBLAS are from."""
    pins = {n: pin.version for n, pin in release.own.items() if libraries.is_toolkit_wheel(n)}
    core = [name for name in pins if libraries.family_of_wheel(name) in libraries.CORE]
    wanted = f"{TOOLKIT_WHEEL}[cudart,cublas]=={versions.minor(runtime)}.*"
    found = sources.uv.try_compile(
        Query((wanted,), constraints=tuple(f"{name}=={pins[name]}" for name in core))
    )
    version = versions.cut(found[TOOLKIT_WHEEL].version, 3) if found else versions.minor(runtime)
    for corrected, components in toolkits.corrections().items():
        if all(components.get(name) == pins[name] for name in core):
            version = corrected
    return Supply(version, wheels=tuple(pins), pins=pins)


def _newest(wanted: str, span: Span, driver_cuda: str | None, sources: Sources) -> str:
    """The newest release for a bare major, or for `auto`, which also stays within the driver."""
    pin = sources.uv.newest(TOOLKIT_WHEEL, "")
    known = [toolkit.version for toolkit in toolkits.known()]
    known += [versions.minor(pin.version)] if pin else []
    fitting = [v for v in known if v in span and (wanted == AUTO or versions.begins(v, wanted))]
    if not fitting:
        raise _no_toolkit(wanted, sources)
    if wanted == AUTO and driver_cuda:
        fitting = [v for v in fitting if v in Span(last=driver_cuda)] or fitting[:1]
    ordered = sorted(fitting, key=versions.parts, reverse=True)
    return next((version for version in ordered if _exists(version, sources)), ordered[0])


def _exists(version: str, sources: Sources) -> bool:
    if toolkits.comes_as_wheels(version):
        return sources.uv.newest(TOOLKIT_WHEEL, versions.specifier(version)) is not None
    return _in_channels(version, sources) is not None


def _in_channels(version: str, sources: Sources) -> str | None:
    found = [v for v in sources.conda.versions("cudatoolkit") if versions.begins(v, version)]
    return max(found, key=versions.parts, default=None)


def _packaged(wanted: str, release: Release, sources: Sources) -> Supply | None:
    if toolkits.comes_as_wheels(wanted):
        return _from_wheels(wanted, release, sources)
    version = _in_channels(wanted, sources)
    if version is None:
        return None
    banned = _wheel_names(libraries.toolkit_families(), wanted)
    return Supply(version, banned=banned, conda=f"cudatoolkit =={version}")


def _from_wheels(wanted: str, release: Release, sources: Sources) -> Supply | None:
    toolkit = sources.uv.newest(TOOLKIT_WHEEL, versions.specifier(wanted))
    if toolkit is None:
        return None
    pins = _components(toolkit.version, sources) | toolkits.corrections().get(toolkit.version, {})
    needed = [*_wheel_names((*libraries.CORE, *release.build.libraries), wanted), *release.own]
    wheels = tuple(dict.fromkeys(name for name in needed if name in pins))
    return Supply(versions.cut(toolkit.version, 3), wheels=wheels, pins=pins)


def _components(version: str, sources: Sources) -> dict[str, str]:
    def query(extras: Iterable[str]) -> Query:
        # Some components are given as ranges, whose lowest version is the release's own.
        return Query((f"{TOOLKIT_WHEEL}[{','.join(extras)}]=={version}",), lowest=True)

    pins = sources.uv.try_compile(query(["all"]))
    if pins is None:
        # One withdrawn component must not cost the whole release.
        others = [*sorted(libraries.toolkit_families()), *COMPILER_EXTRAS]
        whole = [extra for extra in others if sources.uv.try_compile(query([extra]))]
        pins = sources.uv.compile(query([*libraries.CORE, *whole]))
    return {name: pin.version for name, pin in pins.items() if name.startswith("nvidia-")}


def _external(wanted: str, release: Release, sources: Sources, with_headers: bool) -> Supply:
    """A folder or a runtime image has the libraries. Profiler and compiler still come as wheels."""
    supplied = [name for name, family in libraries.families().items() if family.in_runtime_images]
    banned = _wheel_names(supplied, wanted)
    rest = None
    if "." in wanted and toolkits.comes_as_wheels(wanted) and not release.framework.native_only:
        rest = _from_wheels(wanted, release, sources)
    if rest is None:
        return Supply(wanted, banned=banned)
    (runtime,) = _wheel_names(["cudart"], wanted)
    # Such a framework compiles its kernels against them.
    with_headers &= release.framework.follows_driver
    return Supply(
        wanted,
        wheels=tuple(name for name in rest.wheels if name not in banned),
        pins={name: version for name, version in rest.pins.items() if name not in banned},
        headers=f"{runtime}=={rest.pins[runtime]}" if with_headers else None,
        banned=banned,
    )


def _next_higher(wanted: str, release: Release, sources: Sources) -> Supply | None:
    # Before CUDA 11 the minor is part of every soname, so no other can stand in.
    if versions.major(wanted) < 11:
        return None
    later = Span(wanted, versions.cut(wanted, 1))
    for version in (toolkit.version for toolkit in toolkits.known() if toolkit.version in later):
        if supply := _packaged(version, release, sources):
            return replace(supply, notes=(stand_in("CUDA", wanted, version),))
    return None


def stand_in(title: str, wanted: str, version: str) -> Note:
    return Note("nearest-version", f"{title} {wanted} cannot be had, so this is {version}")


def _wheel_names(families: Iterable[str], cuda: str) -> tuple[str, ...]:
    major = versions.major(cuda)
    return tuple(libraries.families()[name].wheel_for(major) for name in sorted(families))


def _no_toolkit(wanted: str, sources: Sources) -> UnavailableError:
    sources.require_an_index()
    offered = [versions.minor(version) for version in sources.conda.versions("cudatoolkit")]
    for side in "<>":
        pin = sources.uv.newest(TOOLKIT_WHEEL, side + wanted, lowest=side == ">")
        offered += [versions.cut(pin.version, max(2, len(versions.parts(wanted))))] if pin else []
    nearest = f"The nearest is {' or '.join(versions.neighbours(wanted, offered))}."
    if toolkits.find(wanted) and not toolkits.comes_as_wheels(wanted):
        return UnavailableError(
            f"The channels have no CUDA {wanted} (cudatoolkit).",
            f"Supply it through `channels:`, `cuda: {{path: ...}}` or an `image:`. {nearest}",
        )
    return UnavailableError(f"The indexes have no CUDA {wanted}.", nearest)
