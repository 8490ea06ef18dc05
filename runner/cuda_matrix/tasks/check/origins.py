"""Where each loaded library came from, and which other copies of it were passed over."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.observations import ENV, Loaded
from cuda_matrix.system.loader import loader_cache

OWN = "the environment"


@dataclass(frozen=True)
class Copy:
    # As it is reached, which may be through a link.
    path: str
    # What puts it within reach: the environment, a variable's name, or the system.
    through: str


@dataclass(frozen=True)
class Origin:
    library: str
    version: str | None
    file: Copy
    used_by: tuple[str, ...]
    # The other files that could have answered to its name.
    shadows: tuple[Copy, ...]

    @property
    def displaces_own(self) -> bool:
        return self.file.through != OWN and any(copy.through == OWN for copy in self.shadows)


def trace(loaded: Sequence[Loaded], python: Interpreter, kept: Mapping[str, str]) -> list[Origin]:
    reachable: dict[str, Copy] = {}
    for file, through in _reachable(python, kept):
        if re.match(libraries.file_pattern(), file.name) and file.exists():
            reachable.setdefault(os.path.realpath(file), Copy(str(file), through))
    users: dict[tuple[str, str], list[Loaded]] = {}
    for one in loaded:
        path = one.path.replace(ENV, python.prefix)
        users.setdefault((one.library, path if one.static else os.path.realpath(path)), []).append(
            one
        )
    origins = []
    for (library, path), uses in sorted(users.items()):
        others = [copy for real, copy in reachable.items() if _are_rivals(real, path)]
        inside = Path(path).is_relative_to(os.path.realpath(python.prefix))
        copy = reachable.get(path, Copy(path, OWN if inside else "a library's own search path"))
        origins.append(
            Origin(
                library=library,
                version=uses[0].version,
                file=Copy(path, "built in") if uses[0].static else copy,
                used_by=tuple(dict.fromkeys(use.process for use in uses)),
                shadows=tuple(others),
            )
        )
    return origins


def _reachable(python: Interpreter, kept: Mapping[str, str]) -> Iterator[tuple[Path, str]]:
    """A file that is reached in two ways counts under the first."""
    inner = ["nvidia/*/lib", *(f for known in frameworks.known().values() for f in known.bundled)]
    for site in python.path:
        for folder in inner:
            yield from ((path, OWN) for path in sorted(Path(site).glob(f"{folder}/lib*.so*")))
    if Path(python.prefix, "conda-meta").is_dir():
        yield from ((path, OWN) for path in _inside(f"{python.prefix}/lib"))
    yield from ((Path(name), "LD_PRELOAD") for name in kept.get("LD_PRELOAD", "").split(":"))
    for folder in filter(None, kept.get("LD_LIBRARY_PATH", "").split(":")):
        yield from ((path, "LD_LIBRARY_PATH") for path in _inside(folder))
    yield from ((Path(path), "the system") for path in loader_cache().values())
    for name in ("CUDA_HOME", "CUDA_PATH"):
        yield from (
            (path, name) for path in (_inside(f"{kept[name]}/lib64") if name in kept else ())
        )
    yield from ((path, "the system") for path in _inside("/usr/local/cuda/lib64"))


def _inside(folder: str) -> list[Path]:
    return sorted(Path(folder).glob("lib*.so*"))


def _are_rivals(one: str, other: str) -> bool:
    """Two majors of a library have two sonames, so neither is loaded for the other."""
    return one != other and _soname(one) == _soname(other)


def _soname(path: str) -> str:
    # The driver's file carries the driver's version, and is always loaded as libcuda.so.1.
    return re.sub(r"(?<=^libcuda\.so).*|(?<=\d)(\.\d+)+$", "", os.path.basename(path))
