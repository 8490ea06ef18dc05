"""What differs between a project as it is and a stack in which it works."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.config.projects import combine
from cuda_matrix.config.projects.rewriting import Move
from cuda_matrix.model.cell import TITLES, Cell
from cuda_matrix.model.lock import LOCAL, TOOLS, Lock
from cuda_matrix.model.project import Project
from cuda_matrix.resolve import moving
from cuda_matrix.support import versions
from cuda_matrix.tasks.suggest.candidates import build_of

# By name, the release of a package that is asked for, and why.
Pinned = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Upgrade:
    lock: Lock
    moves: list[Move]
    # Of CUDA, cuDNN and Python.
    axes: dict[str, Move]
    # The tag of the framework's build, such as cu128, if it has such.
    build: str | None
    by_hand: list[str]


def releases(lock: Lock | None) -> dict[str, str]:
    wheels = lock.wheels if lock else ()
    return {
        wheel.name: wheel.version.partition("+")[0]
        for wheel in wheels
        if wheel.index != LOCAL and wheel.layer != TOOLS
    }


def between(
    project: Project, before: Lock | None, cell: Cell, lock: Lock, pinned: Pinned, fault: str
) -> Upgrade:
    """`before` is the project as it is, if that resolves, and `fault` is what is wrong with it."""
    framework, build = frameworks.get(cell.framework), build_of(cell.framework, lock)
    stack = f"{framework.title} {versions.cut(lock.version or '', 3)}"
    axes = {}
    for axis, title in TITLES.items():
        old = getattr(project, axis) or (before and before.versions[axis])
        if old and (new := lock.versions[axis]) and not versions.agree(versions.minor(old), new):
            reason = (
                f"nothing that works exists for {old}"
                if axis == "python"
                else f"it goes with {stack}"
            )
            axes[axis] = Move(title, versions.minor(old), versions.minor(new), reason)
    moves = [
        *_of_framework(project, before, cell, lock, fault),
        *_of_packages(project, before, cell, lock, pinned, stack),
    ]
    tag = build.index or f"cu{versions.minor(lock.cuda).replace('.', '')}"
    by_hand = list(_by_hand(project, cell, lock, axes, stack))
    return Upgrade(lock, moves, axes, tag if framework.bundled else None, by_hand)


def _of_framework(
    project: Project, before: Lock | None, cell: Cell, lock: Lock, fault: str
) -> Iterator[Move]:
    build, now = build_of(cell.framework, lock), releases(lock)
    old, new = (before and before.version) or project.version, now[build.package]
    old = old and old.partition("+")[0]
    is_same_build = before is not None and build_of(cell.framework, before).binary == build.binary
    if old == new and is_same_build:
        return
    own = [n for n in project.needs if frameworks.owner(n.name) == cell.framework]
    leading = frameworks.get(cell.framework).distributions()
    for name in dict.fromkeys(need.name for need in own):
        if name not in leading:
            yield Move(name, releases(before).get(name), now.get(name), fault)
    named = next((need for need in own if need.name in leading), None)
    is_named_so = named and named.name == build.package
    has_extra = not build.extra or (named and build.extra in named.requirement.extras)
    becomes = build.package + f"[{build.extra}]" * bool(build.extra)
    name = named.name if named else build.package
    yield Move(
        name, old, new, fault, True, None if has_extra and (is_named_so or not named) else becomes
    )


def _of_packages(
    project: Project, before: Lock | None, cell: Cell, lock: Lock, pinned: Pinned, stack: str
) -> Iterator[Move]:
    then, now = releases(before), releases(lock)
    needs = moving.for_python(project.needs, versions.minor(lock.python))
    named = {need.name: need for need in needs if not need.path}
    for name, (version, reason) in pinned.items():
        old = (name in named and named[name].pin) or then.get(name)
        yield Move(
            name,
            old,
            version,
            reason,
            is_forced=name not in named or moving.admits(named[name], version),
        )
    for name, need in named.items():
        if name in pinned or frameworks.owner(name) == cell.framework:
            continue
        old, reason = need.pin or then.get(name), f"it goes with {stack}"
        if name in now and not moving.admits(need, now[name]):
            yield Move(name, old, now[name], reason)
        elif name not in now and (name.startswith("nvidia-") or libraries.comes_with_cuda(name)):
            yield Move(name, old, None, f"{stack} does not use it")


def _by_hand(
    project: Project, cell: Cell, lock: Lock, axes: dict[str, Move], stack: str
) -> Iterator[str]:
    build = build_of(cell.framework, lock)
    brings_cuda = build.extra or frameworks.get(cell.framework).bundled
    if build.index and "cuda" in axes:
        yield (
            f"{stack} must be the {build.index} build from PyTorch's own index, as with "
            f"`uv pip install --torch-backend={build.index}`."
        )
    elif (not brings_cuda or cell.named.get("cuda")) and {"cuda", "cudnn"} & axes.keys():
        cudnn = f" and cuDNN {versions.minor(lock.cudnn)}" if lock.cudnn else ""
        yield f"Provide CUDA {versions.minor(lock.cuda)}{cudnn}, which its files do not install."
    if not combine.allows(project.pythons, python := versions.minor(lock.python)):
        yield f"Allow Python {python}: the project asks for {project.pythons}."
