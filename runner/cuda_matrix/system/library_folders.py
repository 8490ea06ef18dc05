"""Finds CUDA or cuDNN in a folder that the user names."""

import platform
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.catalog import libraries
from cuda_matrix.model.cell import Cell, LocalPath
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.support import versions

MACHINE = platform.machine()
# A toolkit, a conda prefix, a distribution's layout, or the `nvidia` folder of wheels.
PLACES = (
    *(".", "lib64", "lib", f"targets/{MACHINE}-linux/lib", f"lib/{MACHINE}-linux-gnu"),
    *("extras/CUPTI/lib64", "nvvm/lib64", "*/lib"),
)


@dataclass(frozen=True)
class LibraryFolder:
    root: Path
    version: str
    # For each family, its files under every name that they have.
    families: dict[str, list[Path]]


def cuda_in(place: LocalPath) -> LibraryFolder:
    families = _search(place, libraries.toolkit_families(), required=libraries.CORE)
    version = _version(place, families["cudart"], "cudart")
    # Every CUDA 11 runtime has the soname 11.0, and no runtime's third number is the release's.
    version = "11" if version == "11.0" else versions.minor(version)
    return LibraryFolder(place.path, version, families)


def cudnn_in(place: LocalPath) -> LibraryFolder:
    families = _search(place, ["cudnn"], required=["cudnn"])
    return LibraryFolder(place.path, _version(place, families["cudnn"], "cudnn"), families)


def _search(
    place: LocalPath, wanted: Collection[str], required: Iterable[str]
) -> dict[str, list[Path]]:
    """Each family comes whole from the first folder that has any of it."""
    if not place.path.is_dir():
        raise UnavailableError(
            f"There is no folder {place.text} on this machine.", "Correct the path."
        )
    families: dict[str, list[Path]] = {}
    for pattern in PLACES:
        for folder in [place.path] if pattern == "." else sorted(place.path.glob(pattern)):
            here: dict[str, list[Path]] = {}
            for path in sorted(folder.glob("lib*.so*")):
                family = libraries.family_of_file(path.name)
                if family and family in wanted and path.exists():
                    here.setdefault(family, []).append(path)
            families = here | families
    for family in required:
        if family not in families:
            raise UnavailableError(
                f"There is no lib{family}.so in {place.text}.",
                "Name the folder that holds it, or the one above its lib or lib64.",
            )
    return families


def _version(place: LocalPath, files: list[Path], library: str) -> str:
    """From the name of the real file, which may give no more than the major."""
    real = sorted({path.resolve() for path in files if path.name.startswith(f"lib{library}.so")})
    found = {match[1] for path in real if (match := re.search(r"\.so\.([\d.]+)$", path.name))}
    longest = max(found, key=len, default=None)
    if longest is None:
        raise UnavailableError(
            f"{place.text} has no lib{library}.so with a version in its name.",
            "Keep the library under its soname, as NVIDIA ships it.",
        )
    if not all(versions.begins(longest, version) for version in found):
        raise UnavailableError(
            f"{place.text} holds lib{library} in several versions: {', '.join(sorted(found))}.",
            "Name a folder that holds one.",
        )
    return longest


# The axes that may name a folder.
FINDERS = {"cuda": cuda_in, "cudnn": cudnn_in}


def of(cell: Cell) -> dict[str, LibraryFolder]:
    return {
        axis: find(cell.folders[axis]) for axis, find in FINDERS.items() if axis in cell.folders
    }
