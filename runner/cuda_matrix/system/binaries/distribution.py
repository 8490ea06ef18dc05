"""Reads what a prediction needs from the files of one distribution."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from importlib.metadata import distributions
from pathlib import Path

from packaging.utils import canonicalize_name

from cuda_matrix.catalog import frameworks
from cuda_matrix.catalog.contents import Contents, Shipped
from cuda_matrix.system.binaries import elf, reading, sonames, statements, survey
from cuda_matrix.system.binaries.model import Binary, Target, Unreadable

SHARED = re.compile(r".*\.so(\.\d+)*")
NAMED = re.compile(rb"lib(?:cu|nv|nccl)[\w-]*\.so(?:\.\d+)+")
INTERFACE = re.compile(r"_*(cu(?!tlass)|nv|nccl|npp)")
RELEASE = re.compile(rb"Cuda compilation tools, release (\d+\.\d+)")


def in_folder(name: str, version: str, folder: Path) -> Contents:
    """One wheel or conda package that was unpacked there. Raises Unreadable."""
    requires = [
        text for found in distributions(path=[str(folder)]) for text in found.requires or ()
    ]
    paths = [Path(parent, file) for parent, _, files in os.walk(folder) for file in files]
    return read(name, version, folder, sorted(paths), requires)


def read(
    name: str, version: str, root: Path, paths: Sequence[Path], requires: Iterable[str]
) -> Contents:
    """Raises Unreadable."""
    found = survey.of_files(path for path in paths if SHARED.fullmatch(path.name))
    for path, problem in found.unreadable.items():
        raise Unreadable(f"holds {os.path.relpath(path, root)}, which {problem}")
    own = {*found.names, *(binary.soname for binary in found.binaries)}
    libraries = (_library(binary, root, found, own) for binary in found.binaries)
    compilers = {
        os.path.relpath(path, root): release[1].decode()
        for path in paths
        if path.name.startswith("ptxas") and (release := RELEASE.search(path.read_bytes()))
    }
    return Contents(
        name,
        version,
        libraries=tuple(filter(None, libraries)),
        requires=bindings(requires),
        built_with=statements.built_with(root, paths),
        compilers=compilers,
    )


def bindings(requires: Iterable[str]) -> tuple[str, ...]:
    """Of a distribution's requirements, those of a framework or of NVIDIA's wheels."""

    def binds(text: str) -> bool:
        name = canonicalize_name(re.split(r"[^\w.-]", text.strip())[0])
        return name.startswith(("nvidia-", "cuda-toolkit")) or frameworks.owner(name) is not None

    return tuple(filter(binds, requires))


def binary(library: Shipped, root: str) -> Binary:
    """As it would be read, were it installed under `root`."""
    units = {frozenset(map(Target.parse, unit.split())): n for unit, n in library.units.items()}
    return Binary(f"{root}/{library.path}", Counter(units), library.soname, library.needed)


def add_to(found: survey.Survey, library: Shipped, root: str) -> None:
    """As `binary`, with its names and symbols."""
    found.binaries.append(one := binary(library, root))
    for name in (library.file_name, *library.links):
        found.names.setdefault(name, []).append(one.path)
    exports = (text.partition("@") for text in library.exports)
    found.exports[one.path] = {(symbol, version or None) for symbol, _, version in exports}
    found.imports[one.path] = {
        elf.Import(soname, *text.split("@"))
        for soname, symbols in library.imports.items()
        for text in symbols
    }


def is_gpu_source(path: str) -> bool:
    return path.endswith((".cu", ".cuh"))


def _library(
    found: Binary, root: Path, beside: survey.Survey, own: Collection[str | None]
) -> Shipped | None:
    """None if it has nothing to do with CUDA."""
    path = Path(found.path)
    needed = tuple(name for name in found.needed if not sonames.comes_with_the_machine(name))
    is_nvidia_s = sonames.is_nvidia_s(path.name)
    with reading.opened(path) as stream:
        if stream.read(len(elf.MAGIC)) != elf.MAGIC:
            return None
        named = {text.decode() for text in NAMED.findall(elf.constants(stream))}
        opens = sorted(filter(sonames.is_nvidia_s, named - {*needed, found.soname}))
        is_core = any(f.binaries.core.fullmatch(path.name) for f in frameworks.known().values())
        is_linked = any(map(sonames.is_cuda, found.needed)) or "libc10.so" in needed
        if not (found.units or opens or is_nvidia_s or is_core or is_linked):
            return None
        imports: dict[str, list[str]] = {}
        for wanted in sorted(elf.imports(stream)):
            if sonames.is_nvidia_s(wanted.soname) and wanted.soname not in own:
                imports.setdefault(wanted.soname, []).append(f"{wanted.symbol}@{wanted.version}")
        # A copy that a wheel has renamed serves that wheel alone.
        is_shared = is_nvidia_s and "-" not in path.name
        exports = elf.exports(stream) if is_shared else set()
        search = elf.search_path(stream)
    units = {" ".join(t.in_full for t in sorted(unit)): n for unit, n in found.units.items()}
    names = (name for name, paths in beside.names.items() if found.path in paths)
    return Shipped(
        os.path.relpath(path, root),
        soname=found.soname,
        links=tuple(sorted(name for name in names if name != path.name)),
        units=dict(sorted(units.items())),
        needed=needed,
        opens=tuple(opens),
        search=tuple(folder for folder in search if "_solib" not in folder),
        imports={soname: tuple(_public(symbols)) for soname, symbols in imports.items()},
        exports=tuple(_public(sorted(f"{symbol}@{version or ''}" for symbol, version in exports))),
    )


def _public(symbols: Iterable[str]) -> Iterator[str]:
    """The rest is between the files of one distribution."""
    return filter(INTERFACE.match, symbols)
