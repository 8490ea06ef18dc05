"""CUDA and cuDNN from a `path:`. Only the library families are taken: a folder may hold a libc."""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from cuda_matrix.catalog import features, frameworks, libraries
from cuda_matrix.install.links import hard_link, link_tree
from cuda_matrix.model.cell import TITLES, Cell
from cuda_matrix.model.environment import Layer
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.system import library_folders

# Where they go in the prefix.
CUDA_HOME = "cuda"
LIBRARY_FOLDER = "cuda/lib"

# What run-time compilers look for under CUDA_HOME.
COMPILER_PARTS = ("include", "nvvm", "bin/ptxas", "bin/nvlink")
# cuDNN compiles some of its kernels at run time.
FOR_NATIVE_PROBES = (*libraries.CORE, "nvrtc", "nvjitlink")


@dataclass(frozen=True)
class FolderLayers:
    """What a cell's folders give it."""

    layers: tuple[Layer, ...] = ()
    # One a layer. Unlike its name, the same on another machine that has these files.
    fingerprints: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    # By axis.
    versions: dict[str, str] = field(default_factory=dict)
    has_compiler: bool = False
    # The files that the layers were linked from.
    sources: tuple[Path, ...] = ()

    @property
    def library_folders(self) -> tuple[str, ...]:
        return (LIBRARY_FOLDER,) if self.layers else ()

    @property
    def cuda_home(self) -> str | None:
        return CUDA_HOME if self.has_compiler else None


def take(cell: Cell, cache: Cache) -> FolderLayers:
    taken = FolderLayers()
    only_native = frameworks.get(cell.framework).native_only and not cell.checks
    for axis, found in library_folders.of(cell).items():
        families, parts = list(found.families), []
        if axis == "cuda" and only_native:
            wanted = [f for f in features.known().values() if f.name not in cell.features.skip]
            probed = [*FOR_NATIVE_PROBES, *(name for one in wanted for name in one.libraries)]
            families = [name for name in families if name in probed]
        # The `include` beside a distribution's libraries is the whole system's.
        elif axis == "cuda" and (found.root / "nvvm").is_dir():
            parts = [part for part in COMPILER_PARTS if (found.root / part).exists()]
        files = [path for family in families for path in found.families[family]]
        tools = [x for part in parts for x in [found.root / part, *(found.root / part).rglob("*")]]
        sources = sorted(path for path in [*files, *tools] if path.is_file())
        fingerprint = digest("path", [(path.name, stamp(path)) for path in files], parts)
        # Some packages give every file one time, so a replacement may differ only in its inode.
        key = digest(fingerprint, [(str(p), stamp(p), p.stat().st_ino) for p in sources])
        layer = cache.entry("layers", key, partial(_link, found.root, files, parts))
        taken = FolderLayers(
            layers=(*taken.layers, Layer(f"{TITLES[axis]} from {cell.folders[axis].text}", layer)),
            fingerprints=(*taken.fingerprints, fingerprint),
            families=(*taken.families, *families),
            versions=taken.versions | {axis: found.version},
            has_compiler=taken.has_compiler or bool(parts),
            sources=(*taken.sources, *sources),
        )
    return taken


def _link(root: Path, files: list[Path], parts: list[str], draft: Path) -> None:
    folder = draft / LIBRARY_FOLDER
    folder.mkdir(parents=True)
    (folder.parent / "lib64").symlink_to("lib")
    for path in files:
        real = path.resolve()
        if not (folder / real.name).exists():
            hard_link(real, folder / real.name)
        if path.name != real.name:
            (folder / path.name).symlink_to(real.name)
    for part in parts:
        source, target = (root / part).resolve(), draft / CUDA_HOME / part
        target.parent.mkdir(exist_ok=True)
        (link_tree if source.is_dir() else hard_link)(source, target)


def stamp(path: str | Path) -> tuple[int, int]:
    """Changes when the file does."""
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns
