"""Resolves one cell: the framework as of its release date, on the CUDA and cuDNN asked for."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, replace

import msgspec

from cuda_matrix.catalog import features, libraries
from cuda_matrix.catalog.libraries import TOOLKIT_WHEEL
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import BUILT, BY_URL, LOCAL, TOOLS, CondaPackage, Lock, Note, Wheel
from cuda_matrix.resolve import compiler, completeness, cuda, cudnn, limits, moving, release
from cuda_matrix.resolve.cuda import Supply
from cuda_matrix.resolve.query import NoSolution, Pin, Pins, Query
from cuda_matrix.resolve.release import Limits, Release, never
from cuda_matrix.resolve.requirements import NoWheel, Requirements
from cuda_matrix.resolve.sources import Sources, python_spec
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO

MOST_PYTHONS = 5


@dataclass(frozen=True)
class Request:
    cell: Cell
    # packages, path or base
    cuda_from: str
    # By axis, the version in each of the cell's folders.
    found: Mapping[str, str]


def resolve(request: Request, driver_cuda: str | None, sources: Sources) -> Lock:
    """Raises UnavailableError if there is no such combination."""
    cell = request.cell
    allowed = limits.of(cell, sources)
    lock, from_source = _on_first_python(request, driver_cuda, allowed, sources)
    # What its requirements depend on may have wheels only for another Python.
    own = versions.minor(lock.python)
    others = [own, *(python for python in allowed.hopeful if python != own)]
    ranked = list(limits.by_wheels(others, from_source, cell, sources) if from_source else others)
    if ranked[0] != own:
        with contextlib.suppress(UnavailableError):
            again, left = _resolve(request, driver_cuda, replace(allowed, pythons=ranked), sources)
            return again if len(left) < len(from_source) and again.version == lock.version else lock
    return lock


def _on_first_python(
    request: Request, driver_cuda: str | None, allowed: Limits, sources: Sources
) -> tuple[Lock, list[str]]:
    """The first for which the requirements exist at all."""
    pythons = list(allowed.hopeful)
    for _ in range(min(len(pythons) - 1, MOST_PYTHONS)):
        try:
            return _resolve(request, driver_cuda, replace(allowed, pythons=pythons), sources, True)
        except NoWheel as refusal:
            pythons.remove(refusal.python)
        except UnavailableError:
            break
    return _resolve(request, driver_cuda, allowed, sources)


def _resolve(
    request: Request,
    driver_cuda: str | None,
    allowed: Limits,
    sources: Sources,
    has_other_pythons: bool = False,
) -> tuple[Lock, list[str]]:
    """With those of the user's packages that have no wheel."""
    cell, is_packaged = request.cell, request.cuda_from == "packages"
    wanted = request.found.get("cuda") or cell.named.get("cuda", AUTO)
    chosen = release.choose(cell, wanted, driver_cuda, allowed, sources)
    chosen = release.of_vendor(chosen, wanted, is_packaged and cell["cudnn"] == AUTO, sources)
    chosen = completeness.completed(cell, chosen, sources)
    if chosen.build.built_in and request.cuda_from == "path":
        raise UnavailableError(
            f"{chosen} has CUDA built in, so it cannot be given another.", "Use cuda: auto."
        )
    try:
        toolkit = cuda.choose(wanted, request.cuda_from, chosen, driver_cuda, sources)
        toolkit = _with_own_parts(toolkit, cell, chosen, sources)
        assert toolkit.version
        layers, notes = dict[str, str](), list[Note]()
        if cell.compiler:
            layers, notes = compiler.layers(toolkit.version, is_packaged, sources)
        dnn = cudnn.choose(
            cell["cudnn"], request.found.get("cudnn"), toolkit.version, chosen, sources
        )
        query = _query(chosen, toolkit, dnn)
        stack = sources.uv.compile(query)
        beside = Requirements(cell, chosen, toolkit, query, stack, sources, has_other_pythons)
        pins = beside.resolve() if cell.requirements else stack
        wheels = [_wheel(pin, _layer(pin, stack, cell)) for pin in pins.values()]
        if any(wheel.layer == BUILT for wheel in wheels):
            wheels += [_wheel(pin, TOOLS) for pin in beside.build_tools(pins).values()]
        if toolkit.headers:
            headers = sources.uv.compile(Query((toolkit.headers,), dependencies=False))
            wheels += [_wheel(pin, "headers") for pin in headers.values()]
        conda = _conda(cell, chosen, toolkit, dnn, pins, layers, sources)
    except NoSolution as refusal:
        raise UnavailableError(
            f"{chosen} cannot be installed as asked: {refusal}",
            "Try `auto` for one axis at a time.",
        ) from refusal
    _verify(chosen, toolkit, dnn, pins)
    lock = Lock(
        version=None if chosen.framework.native_only else pins[chosen.build.package].version,
        cuda=toolkit.version,
        cudnn=dnn.version,
        python=next(package.version for package in conda if package.name == "python"),
        cuda_from="framework" if chosen.build.built_in else request.cuda_from,
        torch_index=chosen.build.index,
        notes=(*chosen.notes, *toolkit.notes, *dnn.notes, *notes, *beside.notes),
        conda=tuple(conda),
        wheels=tuple(sorted(wheels, key=lambda wheel: wheel.name)),
    )
    notes = [*_overridden(chosen, toolkit, dnn, sources), *moving.note(cell, pins, lock.versions)]
    own = (pin for name, pin in pins.items() if name not in stack and pin.uploaded)
    from_source = [str(pin) for pin in own if pin.is_source]
    return msgspec.structs.replace(lock, notes=(*lock.notes, *notes)), from_source


def _with_own_parts(toolkit: Supply, cell: Cell, chosen: Release, sources: Sources) -> Supply:
    """A wheel of NVIDIA's that the project pins, or that is an axis, replaces the release's own."""
    kept = moving.of_toolkit(cell, chosen.version, toolkit)
    axes = [n for n in cell.requirements if n.name in cell.package_axes and not n.is_movable]
    pins = {}
    for need in (need for need in (*kept, *axes) if need.name.startswith("nvidia-")):
        query = Query((f"{need.name}{need.requirement.specifier}",), dependencies=False)
        pins[need.name] = sources.uv.compile(query)[need.name].version
    return replace(
        toolkit,
        # It is then no longer one patch release.
        version=versions.minor(toolkit.version or "") if pins else toolkit.version,
        wheels=(*toolkit.wheels, *(need.name for need in axes if need.name in pins)),
        pins={**toolkit.pins, **pins},
    )


def _query(chosen: Release, toolkit: Supply, dnn: Supply) -> Query:
    """An override only replaces what is already required, so each wheel is required as well."""
    pins = {**toolkit.pins, **dnn.pins}
    # The metapackage would bring back the framework's own CUDA release.
    banned = (*toolkit.banned, *dnn.banned, TOOLKIT_WHEEL)
    kept = [str(pin) for name, pin in chosen.own.items() if name not in (*pins, *banned)]
    return replace(
        chosen.query,
        requirements=(
            *chosen.query.requirements,
            *chosen.build.wheels,
            *toolkit.wheels,
            *dnn.wheels,
            *(pin for pin in kept if pin.startswith("nvidia-")),
        ),
        constraints=tuple(kept),
        overrides=(
            *chosen.query.overrides,
            *(f"{name}=={version}" for name, version in pins.items()),
            *map(never, banned),
        ),
        before=None,
    )


def _conda(
    cell: Cell,
    chosen: Release,
    toolkit: Supply,
    dnn: Supply,
    pins: Pins,
    compilers: dict[str, str],
    sources: Sources,
) -> list[CondaPackage]:
    layers = {"python": python_spec(chosen.query.python), **compilers}
    if completeness.compiles(pins):
        layers["compiler"] = features.compiler()
    if toolkit.conda or dnn.conda:
        layers["cuda"] = toolkit.conda or cudnn.toolkit_spec(toolkit.version or "")
    if dnn.conda:
        layers["cudnn"] = dnn.conda
    packages = sources.conda.solve(layers)
    return [package for package in packages if toolkit.conda or package.name != "cudatoolkit"]


def _verify(chosen: Release, toolkit: Supply, dnn: Supply, pins: Pins) -> None:
    """An override can do nothing and still succeed, so the answer is checked against the label."""
    major = versions.major(toolkit.version or "")
    for name, pin in pins.items():
        family = libraries.family_of_wheel(name)
        if family is None or chosen.build.built_in:
            continue
        wanted = {**toolkit.pins, **dnn.pins}.get(name, pin.version)
        if name != libraries.families()[family].wheel_for(major) or pin.version != wanted:
            raise UnavailableError(
                f"{chosen} with these packages brings {pin}, not CUDA {toolkit.version}'s.",
                "Use cuda: auto, and keep packages for another CUDA out of `packages:`.",
            )


def _overridden(chosen: Release, toolkit: Supply, dnn: Supply, sources: Sources) -> list[Note]:
    """A note for each request that the framework's own requirements would refuse."""
    notes = []
    for title, family, supply in (("CUDA", "cudart", toolkit), ("cuDNN", "cudnn", dnn)):
        own = chosen.own_version(family)
        changed = {
            name: version
            for name, version in supply.pins.items()
            if name in chosen.own and chosen.own[name].version != version
        }
        if changed:
            constraints = tuple(f"{name}=={version}" for name, version in changed.items())
            asked = replace(chosen.query, constraints=constraints, before=None)
            refused = sources.uv.try_compile(asked) is None
        else:
            refused = bool(own and supply.version and not supply.pins) and not versions.agree(
                versions.minor(own or ""), supply.version or ""
            )
        if own and refused:
            comes = versions.minor(own) if family == "cudart" else own
            what = f"{title} {comes}"
            if changed and family == "cudart" and versions.begins(supply.version or "", comes):
                what = ", ".join(str(chosen.own[name]) for name in changed)
            text = f"{chosen} comes with {what}; its pins were replaced by {title} {supply.version}"
            notes.append(Note("overridden-pin", text))
    return notes


def _wheel(pin: Pin, layer: str) -> Wheel:
    return Wheel(pin.name, pin.version, layer, pin.index, pin.sha256, pin.size, pin.url)


def _layer(pin: Pin, stack: Pins, cell: Cell) -> str:
    name, family = pin.name, libraries.family_of_wheel(pin.name)
    if pin.is_source and (pin.index in (LOCAL, BY_URL) or (cell.compiler and name not in stack)):
        return BUILT
    if name not in stack:
        return "packages"
    if family == "cudnn":
        return "cudnn"
    if family in libraries.CORE:
        return "cuda"
    return "cuda-extra" if name.startswith("nvidia-") and name != "nvidia-ml-py" else "framework"
