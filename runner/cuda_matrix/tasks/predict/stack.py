"""Finds the files that an installed cell would load, in the order that the native probes do."""

import os
import platform
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.install import existing
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.environment import Environment, Label
from cuda_matrix.support import versions
from cuda_matrix.system.binaries import sonames, survey, unmet
from cuda_matrix.system.binaries.model import Binary, Unreadable
from cuda_matrix.system.binaries.unmet import Unmet
from cuda_matrix.system.loader import loader_cache
from cuda_matrix.tasks.predict import declared

# Their sonames have CUDA's major.
NUMBERED_AS_CUDA = ("cudart", "cublas", "nvrtc")


@dataclass(frozen=True)
class Stack:
    # With the versions that turned out to be there.
    label: Label
    families: dict[str, list[Binary]]
    # The framework's files that every program loads, and the rest. None if it has no folder.
    core: list[Binary] | None
    optional: list[Binary]
    unmet: list[Unmet]
    unreadable: dict[str, Unreadable]
    # The CUDA release of its run-time compiler, and the cuDNN that it was built with.
    compiler: str | None
    built_for_cudnn: str | None


def read(environment: Environment, prefix: Path) -> Stack:
    """Only the cell's Python is started, to say where it imports from."""
    label = environment.label
    framework = frameworks.get(label.framework)
    traits = framework.binaries
    variables = {"PYTHONPATH": "", "PYTHONNOUSERSITE": "1"}
    variables = dict(environment.kept) if environment.host_files else variables
    python = existing.describe(str(prefix / environment.python), "the cell", variables)
    homes = [Path(site, name) for site in python.path for name in framework.folders]
    homes = [home for home in homes if home.is_dir()]
    own = [path for home in homes for path in survey.files_in(home) if ".so" in path.name]

    folders = _folders(environment, prefix, python)
    theirs = _nvidia_s([*(path for f in folders for path in sorted(f.glob("lib*.so*"))), *own])
    ours = survey.of_files(path for path in own if not _is_nvidia_s(path.name))
    core = [binary for binary in ours.binaries if traits.core.fullmatch(Path(binary.path).name)]

    built_for_cudnn = declared.cudnn(framework, python) if traits.checks_cudnn else None
    majors: dict[str, int | None] = dict.fromkeys(NUMBERED_AS_CUDA, environment.cuda_major)
    cudnn = label.cudnn or built_for_cudnn
    families = _families(theirs.binaries, majors | {"cudnn": versions.major(cudnn or "0")})
    if not (framework.uses_cudnn or label.cudnn):
        families.pop("cudnn", None)
    label = declared.as_found(label, families, python)

    deciders = [name for name in families if libraries.is_deciding(name)]
    deciding = [binary for name in deciders for binary in families[name]]
    users = _with_needs([*core, *deciding], theirs.binaries)
    missing = [x for x in unmet.find(theirs, users) if sonames.is_cuda(x.soname)]
    needed = {name for user in users for name in user.needed}
    compiler = None
    if traits.compiler:
        compiler = declared.wheel(traits.compiler.wheel, python, label.cuda)
    return Stack(
        label=label,
        families=families,
        core=core if homes else None,
        optional=[binary for binary in ours.binaries if binary not in core],
        unmet=[x for x in missing if not (x.outside and environment.search_system)],
        unreadable={
            path: problem
            for path, problem in (theirs.unreadable | ours.unreadable).items()
            if (name := Path(path).name) in needed
            or traits.core.fullmatch(name)
            or libraries.family_of_file(name) in (*traits.loads, *libraries.CORE, *deciders)
        },
        compiler=compiler or label.cuda,
        built_for_cudnn=built_for_cudnn,
    )


def _nvidia_s(paths: list[Path]) -> survey.Survey:
    """Of each name, the first."""
    first: dict[str, Path] = {}
    for path in paths:
        if _is_nvidia_s(path.name) and os.path.exists(path):
            first.setdefault(path.name, path)
    return survey.of_files(path for name, path in first.items() if not libraries.is_unused(name))


def _is_nvidia_s(name: str) -> bool:
    return sonames.is_cuda(name) and not sonames.comes_with_the_machine(name)


def _folders(environment: Environment, prefix: Path, python: Interpreter) -> Iterator[Path]:
    yield from (prefix / folder for folder in environment.library_folders)
    if not environment.search_system:
        return
    for site in map(Path, python.path):
        for pattern in (*frameworks.get(environment.label.framework).bundled, "nvidia/*/lib"):
            yield from sorted(site.glob(pattern), reverse=True)
    yield Path(python.prefix, "lib")
    yield from map(Path, filter(None, environment.kept.get("LD_LIBRARY_PATH", "").split(":")))
    cached = (path for name, path in loader_cache().items() if _is_nvidia_s(name))
    yield from dict.fromkeys(Path(path).parent for path in cached)
    homes = (*map(environment.kept.get, ("CUDA_HOME", "CUDA_PATH")), "/usr/local/cuda")
    yield from (Path(home, "lib64") for home in homes if home)
    yield from map(Path, (f"/usr/lib/{platform.machine()}-linux-gnu", "/usr/lib64"))


def _families(binaries: list[Binary], majors: dict[str, int | None]) -> dict[str, list[Binary]]:
    """Each whole from one folder and of one major: the first, or the first that is wanted."""
    copies: dict[str, dict[tuple[Path, int], list[Binary]]] = {}
    for binary in binaries:
        if family := libraries.family_of_file(Path(binary.path).name):
            place = Path(binary.path).parent, versions.major(declared.number(binary) or "0")
            copies.setdefault(family, {}).setdefault(place, []).append(binary)
    chosen = {}
    for family, places in copies.items():
        wanted = [files for (_, major), files in places.items() if major == majors.get(family)]
        if wanted or family not in NUMBERED_AS_CUDA or majors[family] is None:
            chosen[family] = (wanted or list(places.values()))[0]
    return chosen


def _with_needs(start: Iterable[Binary], others: list[Binary]) -> list[Binary]:
    waiting = {binary.soname: binary for binary in reversed(others)}
    found = list(start)
    for binary in found:
        found += [waiting.pop(soname) for soname in binary.needed if soname in waiting]
    return found
