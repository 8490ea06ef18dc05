"""What a cell holds: by its lock, with nothing installed, or by the files that are there."""

import os
import platform
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.metadata import PathDistribution
from pathlib import Path
from urllib.parse import unquote

import msgspec

from cuda_matrix.catalog import contents, frameworks, libraries, packages
from cuda_matrix.catalog.contents import Contents
from cuda_matrix.install import existing, folders, unpacking
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.install.layers import Installer
from cuda_matrix.install.links import prefix_of
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.environment import Environment, Label
from cuda_matrix.model.lock import BUILT, LAYERS, TOOLS, CondaPackage, Lock, Wheel
from cuda_matrix.model.observations import ENV, PREFIX
from cuda_matrix.support import versions, workers
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.system.binaries import distribution, sonames, statements, survey
from cuda_matrix.system.binaries.model import Unreadable
from cuda_matrix.system.binaries.survey import Survey
from cuda_matrix.system.loader import loader_cache

# The conda packages that hold NVIDIA's libraries.
OF_CONDA = ("cudatoolkit", "cudnn", "libcudnn")
# Where NVIDIA's wheels put theirs.
OF_WHEELS = ("nvidia/*/lib", "cusparselt/lib")
READ_AT_ONCE = 6


@dataclass(frozen=True)
class Inventory:
    label: Label
    fingerprint: str
    cuda_major: int | None
    # NVIDIA's libraries: of each name, the one that the native probes would load.
    nvidia: Survey
    # The framework's other files. None if it has no folder.
    own: Survey | None
    # By name. Only those that could bear on a prediction are sure to be here.
    distributions: dict[str, Contents]
    # By name and version, the distributions that could not be read.
    unreadable: dict[str, Unreadable]
    # A library may come from the machine.
    searches_system: bool = False
    # What results write in place of each of these folders.
    roots: dict[Path, str] = field(default_factory=dict)


def of_lock(cell: Cell, lock: Lock, installer: Installer) -> Inventory:
    """Only files that the catalogue lacks are downloaded."""

    def read(package: Wheel | CondaPackage) -> Contents | Unreadable:
        try:
            found = unpacking.contents_of(package, cell, lock, installer)
        except Unreadable as problem:
            return problem
        return _with_tag(found, unquote(getattr(package, "url", None) or package.version))

    wanted = sorted(worth_reading(lock), key=lambda package: LAYERS.index(package.layer))
    answers = dict(workers.as_done(read, wanted, READ_AT_ONCE))
    framework, taken = frameworks.get(cell.framework), folders.take(cell, installer.cache)
    nvidia = _nvidia_s([layer.path / folders.LIBRARY_FOLDER for layer in taken.layers], [])
    own, site = Survey(), f"{PREFIX}/lib/python{versions.minor(lock.python)}/site-packages"
    distributions, unreadable = {}, {}
    for package in wanted:
        if isinstance(found := answers[package], Unreadable):
            unreadable[f"{package.name} {package.version}"] = found
            continue
        distributions[package.name] = found
        for library in () if is_package(package.name, cell.framework) else found.libraries:
            root, name = site if isinstance(package, Wheel) else PREFIX, library.file_name
            if not sonames.is_nvidia_s(name):
                if library.path.partition("/")[0] in framework.folders:
                    distribution.add_to(own, library, root)
            elif name not in nvidia.names and not libraries.is_unused(name):
                distribution.add_to(nvidia, library, root)
    return Inventory(
        label=replace(Label.of(cell.framework, lock), owned=tuple(libraries.families())),
        fingerprint=digest(lock.fingerprint, taken.fingerprints),
        cuda_major=versions.major(lock.cuda),
        nvidia=nvidia,
        own=own,
        distributions=distributions,
        unreadable=unreadable,
        roots={layer.path: PREFIX for layer in taken.layers},
    )


def worth_reading(lock: Lock) -> Iterator[Wheel | CondaPackage]:
    yield from (package for package in lock.conda if package.name in OF_CONDA)
    for wheel in lock.wheels:
        is_known = frameworks.owner(wheel.name) or packages.installed_as(wheel.name)
        is_suspect = wheel.layer in ("packages", BUILT) or wheel.name.startswith("nvidia-")
        is_plain = _has_no_gpu_code(wheel.name, bool(wheel.url)) or wheel.layer == TOOLS
        if is_known or (is_suspect and not is_plain):
            yield wheel


def _has_no_gpu_code(name: str, is_direct: bool) -> bool:
    """One from a folder or a URL may only share its name with the published one."""
    return name in contents.without_gpu_code() and not is_direct


def is_package(name: str, framework: str) -> bool:
    """Whether a distribution is neither of the framework nor of CUDA."""
    is_cuda = name.startswith("nvidia-") or name in OF_CONDA
    return not is_cuda and frameworks.owner(name) != framework


def of_files(environment: Environment, cache: Cache) -> Inventory:
    """Only the cell's Python is started, to say where it imports from."""
    label, prefix = environment.label, prefix_of(environment.layers, cache)
    python = existing.describe(str(prefix / environment.python), "the cell", dict(environment.kept))
    own_folders = frameworks.get(label.framework).folders
    homes = [Path(site, name) for site in python.path for name in own_folders]
    homes = [home for home in homes if home.is_dir()]
    own = [path for home in homes for path in survey.files_in(home) if ".so" in path.name]
    distributions, unreadable = {}, {}
    # With no `env`, the distributions are this tool's own.
    for name, found in python.distributions.items() if environment.search_system else ():
        try:
            if not _has_no_gpu_code(name, Path(found["path"], "direct_url.json").exists()):
                distributions[name] = _installed(name, found, label.framework)
        except Unreadable as problem:
            unreadable[f"{name} {found['version']}"] = problem
    roots = {prefix: PREFIX}
    if environment.search_system and environment.host_files:
        roots[environment.host_files.root] = ENV
    ours = survey.of_files(path for path in own if not sonames.is_nvidia_s(path.name))
    return Inventory(
        label=label,
        fingerprint=environment.fingerprint,
        cuda_major=environment.cuda_major,
        nvidia=_nvidia_s(list(_folders(environment, prefix, python)), own),
        own=ours if homes else None,
        distributions=distributions,
        unreadable=unreadable,
        searches_system=environment.search_system,
        roots=roots,
    )


def _installed(name: str, found: dict[str, str], framework: str) -> Contents:
    """The libraries of the framework and of CUDA are found by their folders instead."""
    record, root = PathDistribution(Path(found["path"])), Path(found["path"]).parent
    try:
        paths, requires = [root / file for file in record.files or ()], record.requires or ()
    except (OSError, ValueError, TypeError) as error:
        raise Unreadable(f"has metadata that cannot be read: {error}") from error
    is_whole = is_package(name, framework)
    paths = [path for path in paths if (is_whole or ".so" not in path.name) and path.is_file()]
    read = distribution.read(name, found["version"], root, paths, requires)
    return _with_tag(read, found["version"])


def _with_tag(found: Contents, name: str) -> Contents:
    return msgspec.structs.replace(found, built_with=statements.tagged(name) | found.built_with)


def _nvidia_s(places: list[Path], more: list[Path]) -> Survey:
    """Of each name, the first."""
    first: dict[str, Path] = {}
    for path in [*(path for place in places for path in sorted(place.glob("lib*.so*"))), *more]:
        if sonames.is_nvidia_s(path.name) and os.path.exists(path):
            first.setdefault(path.name, path)
    return survey.of_files(path for name, path in first.items() if not libraries.is_unused(name))


def _folders(environment: Environment, prefix: Path, python: Interpreter) -> Iterator[Path]:
    yield from (prefix / folder for folder in environment.library_folders)
    if not environment.search_system:
        return
    for site in map(Path, python.path):
        for pattern in (*frameworks.get(environment.label.framework).bundled, *OF_WHEELS):
            yield from sorted(site.glob(pattern), reverse=True)
    yield Path(python.prefix, "lib")
    yield from map(Path, filter(None, environment.kept.get("LD_LIBRARY_PATH", "").split(":")))
    cached = (path for name, path in loader_cache().items() if sonames.is_nvidia_s(name))
    yield from dict.fromkeys(Path(path).parent for path in cached)
    homes = (*map(environment.kept.get, ("CUDA_HOME", "CUDA_PATH")), "/usr/local/cuda")
    yield from (Path(home, "lib64") for home in homes if home)
    yield from map(Path, (f"/usr/lib/{platform.machine()}-linux-gnu", "/usr/lib64"))
