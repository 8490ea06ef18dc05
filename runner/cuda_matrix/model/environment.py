"""An installed cell."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from cuda_matrix.model.cell import AXES
from cuda_matrix.model.lock import Lock, Note

# Where a cell's prefix lies in a container.
CONTAINER_PREFIX = "/matrix/env"
# They decide which files load, so they are part of an existing environment under test.
LOADER_VARIABLES = ("LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONPATH", "CUDA_HOME", "CUDA_PATH")
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


@dataclass(frozen=True)
class Label:
    """What the cell claims to be. None is whatever turns out to be there."""

    framework: str
    version: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    python: str | None = None
    # The library families that we put in the prefix. Any other copy of one is our fault.
    owned: tuple[str, ...] = ()
    # Why the framework's probes cannot run, if they cannot.
    unprobed: str | None = None

    @property
    def versions(self) -> dict[str, str | None]:
        return {axis: getattr(self, axis) for axis in AXES}

    @classmethod
    def of(cls, framework: str, lock: Lock) -> "Label":
        return cls(framework, lock.version, lock.cuda, lock.cudnn, lock.python)


@dataclass(frozen=True)
class Layer:
    """Part of a prefix: a folder in the cache, named for its content."""

    title: str
    path: Path


@dataclass(frozen=True)
class HostFiles:
    """What an `env:` needs from this machine, each at its own path."""

    # The environment itself, as it is shown in results.
    root: Path
    paths: tuple[Path, ...]
    # The programs and libraries in it whose system libraries are needed too.
    binaries: tuple[Path, ...]
    # Its own prefix and its base's, and the folders that it imports from.
    prefixes: tuple[Path, ...] = ()
    imports: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Environment:
    """Relative paths are relative to the prefix, wherever an engine puts it."""

    label: Label
    fingerprint: str
    layers: tuple[Layer, ...] = ()
    python: str = "bin/python"
    # Another Python for the native probes, when the cell's own cannot run the probes.
    native_python: str | None = None
    library_folders: tuple[str, ...] = ()
    cuda_home: str | None = None
    # The folder with `bin/ptxas` and libdevice, for an XLA that would not find them by itself.
    xla_tools: str | None = None
    # We gave it a C compiler.
    has_compiler: bool = False
    # The user's own loader variables, which an `env:` or an `image:` keeps.
    kept: Mapping[str, str] = field(default_factory=dict)
    # Whether the native probes look for libraries outside `library_folders`, and for which CUDA.
    search_system: bool = False
    site_folders: tuple[str, ...] = ()
    cuda_major: int | None = None
    host_files: HostFiles | None = None
    # Images to build on; the first that exists is used. Empty leaves the choice to the engine.
    bases: tuple[str, ...] = ()
    # The base is the thing under test: keep its user, and build nothing on it but our layers.
    as_is: bool = False
    notes: tuple[Note, ...] = ()

    def variables(self, prefix: str, inherited: Mapping[str, str]) -> dict[str, str]:
        """The search paths: ours, then the user's or the base's, which are `inherited`."""
        variables = {**inherited, **self.kept}
        ours = [posixpath.join(prefix, folder) for folder in self.library_folders]
        programs = [posixpath.dirname(posixpath.join(prefix, self.python))]
        # An image's own order stands, unless its Python is one that its entry point activates.
        is_in_reach = programs[0] in variables.get("PATH", SYSTEM_PATH).split(":")
        if self.as_is and (is_in_reach or not posixpath.isabs(self.python)):
            programs = []
        if self.cuda_home:
            home = posixpath.join(prefix, self.cuda_home)
            variables |= {"CUDA_HOME": home, "CUDA_PATH": home}
            programs.append(posixpath.join(home, "bin"))
        if self.xla_tools:
            tools = posixpath.join(prefix, self.xla_tools)
            variables["XLA_FLAGS"] = f"--xla_gpu_cuda_data_dir={tools}"
            programs.append(posixpath.join(tools, "bin"))
        variables["PATH"] = ":".join([*programs, variables.get("PATH", SYSTEM_PATH)])
        libraries = ":".join(filter(None, [*ours, variables.pop("LD_LIBRARY_PATH", "")]))
        return variables | ({"LD_LIBRARY_PATH": libraries} if libraries else {})
