"""CUDA and cuDNN from a `path:`. Only the library families are taken: a folder may hold a libc."""

import os
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.install.links import hard_link, link_tree
from cuda_matrix.model.cell import Cell, LocalPath
from cuda_matrix.model.environment import Layer
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.system.library_folders import LibraryFolder, cuda_in, cudnn_in

# Where they go in the prefix.
CUDA_HOME = "cuda"
LIBRARY_FOLDER = "cuda/lib"

# What run-time compilers look for under CUDA_HOME.
COMPILER_PARTS = ("include", "nvvm", "bin/ptxas", "bin/nvlink")
# cuDNN compiles some of its kernels at run time.
FOR_NATIVE_RUNGS = (*libraries.CORE, "nvrtc", "nvjitlink")


@dataclass(frozen=True)
class Taken:
    """What a cell's folders give it."""

    layers: tuple[Layer, ...] = ()
    # One a layer. Unlike its name, the same on another machine that has these files.
    fingerprints: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    cuda: str | None = None
    cudnn: str | None = None
    has_compiler: bool = False

    @property
    def library_folders(self) -> tuple[str, ...]:
        return (LIBRARY_FOLDER,) if self.layers else ()

    @property
    def cuda_home(self) -> str | None:
        return CUDA_HOME if self.has_compiler else None


def take(cell: Cell, cache: Cache) -> Taken:
    layers, families = [], []
    cuda = cudnn = None
    parts: list[str] = []
    if isinstance(cell.cuda, LocalPath):
        cuda = cuda_in(cell.cuda)
        if frameworks.get(cell.framework).native_only and not cell.checks:
            families += [name for name in cuda.families if name in FOR_NATIVE_RUNGS]
        else:
            families += cuda.families
            # The `include` beside a distribution's libraries is the whole system's.
            if (cuda.root / "nvvm").is_dir():
                parts = [part for part in COMPILER_PARTS if (cuda.root / part).exists()]
        layers.append(_layer(f"CUDA from {cell.cuda.text}", cuda, families, parts, cache))
    if isinstance(cell.cudnn, LocalPath):
        cudnn = cudnn_in(cell.cudnn)
        layers.append(_layer(f"cuDNN from {cell.cudnn.text}", cudnn, ["cudnn"], [], cache))
        families.append("cudnn")
    return Taken(
        layers=tuple(layer for layer, _ in layers),
        fingerprints=tuple(fingerprint for _, fingerprint in layers),
        families=tuple(families),
        cuda=cuda.version if cuda else None,
        cudnn=cudnn.version if cudnn else None,
        has_compiler=bool(parts),
    )


def _layer(
    title: str, found: LibraryFolder, families: list[str], parts: list[str], cache: Cache
) -> tuple[Layer, str]:
    files = [path for family in families for path in found.families[family]]

    def fill(draft: Path) -> None:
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
            source, target = (found.root / part).resolve(), draft / CUDA_HOME / part
            target.parent.mkdir(exist_ok=True)
            (link_tree if source.is_dir() else hard_link)(source, target)

    fingerprint = digest("path", [(path.name, stamp(path)) for path in files], parts)
    tools = [
        path for part in parts for path in [found.root / part, *(found.root / part).rglob("*")]
    ]
    # Some packages give every file one time, so a replacement may differ only in its inode.
    every = [(str(p), stamp(p), p.stat().st_ino) for p in sorted([*files, *tools]) if p.is_file()]
    return Layer(title, cache.entry("layers", digest(fingerprint, every), fill)), fingerprint


def stamp(path: str | Path) -> tuple[int, int]:
    """Changes when the file does."""
    status = os.stat(path)
    return status.st_size, status.st_mtime_ns
