"""Which of a project's pins give way to a cell's axes. All others stay."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.config.projects.found import applies
from cuda_matrix.model.cell import TITLES, Cell
from cuda_matrix.model.lock import Note
from cuda_matrix.model.project import Need
from cuda_matrix.resolve.cuda import Supply
from cuda_matrix.resolve.query import Pins, Query
from cuda_matrix.resolve.release import COMPILED, Release
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions, workers
from cuda_matrix.support.text import counted
from cuda_matrix.support.versions import AUTO

NEVER_BUILT = (*COMPILED, "torch", "torchvision", "torchaudio", "triton", "tensorflow")
BUILD_TAG = re.compile(r"\+(cpu|cu(da)?\d+[\w.]*|rocm[\w.]*)")


def for_python(needs: Iterable[Need], python: str) -> list[Need]:
    return [need for need in needs if applies(need.requirement.marker, (python,))]


def untagged(need: Need) -> Need:
    """The cell's CUDA chooses the build."""
    return need if need.requirement.url else replace(need, text=BUILD_TAG.sub("", need.text))


def freed(need: Need) -> Need:
    extras = ",".join(sorted(need.requirement.extras))
    return replace(need, text=need.name + f"[{extras}]" * bool(extras))


def has_moved(cell: Cell, version: str) -> bool:
    """Whether an axis took the framework to this release, which is not the project's own."""
    own = (n.pin for n in cell.requirements if frameworks.owner(n.name) == cell.framework)
    return cell.version != AUTO and not any(pin and versions.agree(pin, version) for pin in own)


def of_toolkit(cell: Cell, version: str, toolkit: Supply) -> list[Need]:
    """The project's pins of parts of CUDA that stay, since its framework and its CUDA do."""
    stated = (cell.project and cell.project.cuda) or AUTO
    if has_moved(cell, version) or cell["cuda"] != stated or cell.project is None:
        return []
    own = (need for need in cell.project.needs if need.name in toolkit.pins)
    return [need for need in own if not admits(need, toolkit.pins[need.name])]


def needs_of(cell: Cell, chosen: Release, cuda: str, supplied: Collection[str]) -> Iterator[Need]:
    """`supplied` are the wheels of the cell's CUDA and cuDNN."""
    needs, framework = for_python(cell.requirements, chosen.query.python), chosen.framework
    is_moved = has_moved(cell, chosen.version)
    for need in needs:
        owner = frameworks.owner(need.name)
        is_its_build = chosen.build.index and f"+{chosen.build.index}" in need.text
        if not need.is_movable:
            yield need
        elif owner == framework.name or need.name in cell.package_axes:
            # The axis names it, and its extras are still wanted.
            yield from [freed(need)] * (owner is None and not need.path)
        elif libraries.comes_with_cuda(need.name) or re.fullmatch(r"nvidia-.*-cu\d+", need.name):
            is_for_this_cuda = need.name.endswith(f"-cu{versions.major(cuda)}")
            if need.name in supplied:
                yield freed(need)
            elif is_for_this_cuda and not (is_moved or libraries.is_toolkit_wheel(need.name)):
                yield need
        elif owner and frameworks.get(owner).follows_driver:
            yield _for_cuda(need, owner, cuda)
        elif is_moved and framework.tied.fullmatch(need.name) and not need.path:
            yield freed(need)
        else:
            yield need if is_its_build and not is_moved else untagged(need)


def _for_cuda(need: Need, owner: str, cuda: str) -> Need:
    """CuPy beside another framework: its name says which CUDA it is for."""
    name = next((b.package for b in frameworks.get(owner).builds if cuda in b.cuda), need.name)
    return replace(need, name=name, text=name + str(need.requirement.specifier))


def less_refused(needs: Sequence[Need], anchor: Query, sources: Sources) -> list[Need]:
    """Frees the pins of what the axes' own packages depend on, where those refuse them."""
    below = sources.uv.try_compile(anchor) or {}
    suspects = [n for n in needs if n.is_movable and n.name in below and n.requirement.specifier]

    def fits(*some: Need) -> bool:
        pins = (f"{need.name}{need.requirement.specifier}" for need in some)
        query = replace(anchor, constraints=(*anchor.constraints, *pins))
        return sources.uv.try_compile(query) is not None

    suspects = [need for need in suspects if not admits(need, below[need.name].version)]
    if not suspects or fits(*suspects):
        return list(needs)
    refused = [n for n, ok in zip(suspects, workers.each(fits, suspects), strict=True) if not ok]
    return [freed(need) if need in refused else need for need in needs]


def admits(need: Need, version: str) -> bool:
    specifier: SpecifierSet = untagged(need).requirement.specifier
    return specifier.contains(version, prereleases=True)


def note(cell: Cell, pins: Pins, found: dict[str, str | None]) -> list[Note]:
    """`found` is the cell's version of each axis."""
    moved, of_nvidia = list[str](), 0
    for need in for_python(cell.requirements, versions.minor(found["python"] or "")):
        is_own = frameworks.owner(need.name) == cell.framework
        now = found["version"] if is_own else need.name in pins and pins[need.name].version
        name = cell.framework if is_own else need.name
        if now and need.is_movable and need.name != "jaxlib" and not admits(need, now):
            is_nvidia = need.name.startswith("nvidia-") and need.name not in cell.package_axes
            of_nvidia += is_nvidia
            was = need.pin or str(need.requirement.specifier)
            moved += [f"{name} {was} → {now}"] * (not is_nvidia)
    for axis, title in TITLES.items():
        own, now = getattr(cell.project, axis, None), found[axis]
        if own and now and not versions.agree(own, now):
            moved.append(f"{title} {own} → {versions.minor(now)}")
    moved += [counted(of_nvidia, "NVIDIA wheel")] * bool(of_nvidia)
    text = f"these differ from the project's pins: {', '.join(dict.fromkeys(moved))}"
    return [Note("moved", text)] if moved else []
