"""Resolves one cell: the framework as of its release date, on the CUDA and cuDNN asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cuda_matrix.catalog import features, libraries
from cuda_matrix.catalog.libraries import TOOLKIT_WHEEL
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import CondaPackage, Lock, Note, Wheel
from cuda_matrix.resolve import completeness, cuda, cudnn, release
from cuda_matrix.resolve.cuda import Supply
from cuda_matrix.resolve.query import NoSolution, Pins, Query
from cuda_matrix.resolve.release import COMPILED, Release, never
from cuda_matrix.resolve.sources import Sources, python_spec
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO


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
    wanted = request.found.get("cuda") or cell.named.get("cuda", AUTO)
    chosen = release.choose(cell, wanted, driver_cuda, sources)
    chosen = completeness.completed(cell, chosen, sources)
    if chosen.build.built_in and request.cuda_from == "path":
        raise UnavailableError(
            f"{chosen} has CUDA built in, so it cannot be given another.", "Use cuda: auto."
        )
    try:
        toolkit = cuda.choose(wanted, request.cuda_from, chosen, driver_cuda, sources)
        assert toolkit.version
        dnn = cudnn.choose(
            cell["cudnn"], request.found.get("cudnn"), toolkit.version, chosen, sources
        )
        stack = sources.uv.compile(_query(chosen, toolkit, dnn))
        pins = (
            _with_packages(cell, chosen, toolkit, dnn, stack, sources)
            if cell.requirements
            else stack
        )
        only_headers = Query((toolkit.headers or "",), dependencies=False)
        headers = sources.uv.compile(only_headers) if toolkit.headers else {}
        conda = _conda(cell, chosen, toolkit, dnn, pins, sources)
    except NoSolution as refusal:
        raise UnavailableError(
            f"{chosen} cannot be installed as asked: {refusal}",
            "Try `auto` for one axis at a time.",
        ) from refusal
    _verify(chosen, toolkit, dnn, pins)
    return Lock(
        version=None if chosen.framework.native_only else pins[chosen.build.package].version,
        cuda=toolkit.version,
        cudnn=dnn.version,
        python=next(package.version for package in conda if package.name == "python"),
        cuda_from="framework" if chosen.build.built_in else request.cuda_from,
        torch_index=chosen.build.index,
        notes=(
            *chosen.notes,
            *toolkit.notes,
            *dnn.notes,
            *_overridden(chosen, toolkit, dnn, sources),
        ),
        conda=tuple(conda),
        wheels=tuple(
            Wheel(name, pin.version, _layer(name, stack, headers), pin.index, pin.sha256, pin.size)
            for name, pin in sorted((pins | headers).items())
        ),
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


def _with_packages(
    cell: Cell, chosen: Release, toolkit: Supply, dnn: Supply, stack: Pins, sources: Sources
) -> Pins:
    """The user's packages are today's, and move the framework's dependencies only if they must."""
    named = {canonicalize_name(Requirement(package).name) for package in cell.requirements}
    base = _query(chosen, toolkit, dnn)
    query = replace(
        base,
        requirements=(*base.requirements, *cell.requirements),
        wheels_only=(*COMPILED, chosen.build.binary),
    )
    # What they ask for through the toolkit's metapackage, which is itself kept out.
    open_to_it = tuple(pin for pin in query.overrides if pin != never(TOOLKIT_WHEEL))
    major = (f"{TOOLKIT_WHEEL}=={versions.major(toolkit.version or '')}.*",)
    asked = sources.uv.try_compile(replace(query, overrides=open_to_it, constraints=major)) or {}
    parts = sorted(asked.keys() & toolkit.pins.keys()) if TOOLKIT_WHEEL in asked else []
    query = replace(query, requirements=(*query.requirements, *parts))
    held = [str(pin) for name, pin in stack.items() if name not in named]
    fragile = [pin for pin in held if pin.startswith(("nvidia-", "numpy==", "protobuf=="))]
    for constraints in (held, fragile, [pin for pin in held if pin.startswith("nvidia-")]):
        try:
            return sources.uv.compile(replace(query, constraints=tuple(constraints)))
        except NoSolution as refusal:
            reason = f"`packages:` cannot be installed beside {chosen}: {refusal}"
    raise UnavailableError(reason, "Check their names and loosen their versions.")


def _conda(
    cell: Cell, chosen: Release, toolkit: Supply, dnn: Supply, pins: Pins, sources: Sources
) -> list[CondaPackage]:
    python = cell.python if len(versions.parts(cell.python)) > 2 else chosen.query.python
    layers = {"python": python_spec(python)}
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


def _layer(name: str, stack: Pins, headers: Pins) -> str:
    family = libraries.family_of_wheel(name)
    if name in headers:
        return "headers"
    if name not in stack:
        return "packages"
    if family == "cudnn":
        return "cudnn"
    if family in libraries.CORE:
        return "cuda"
    return "cuda-extra" if name.startswith("nvidia-") and name != "nvidia-ml-py" else "framework"
