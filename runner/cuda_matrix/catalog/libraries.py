"""NVIDIA's libraries: their families, their files and their wheels."""

import re
from functools import cache
from typing import Literal

import msgspec

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.datafiles import Entry

# What the native probes load.
CORE = ("cudart", "cublas")
# The wheel that maps a CUDA release to the versions of its components.
TOOLKIT_WHEEL = "cuda-toolkit"


class Family(Entry, frozen=True):
    name: str
    files: str
    wheel: str
    in_runtime_images: bool = msgspec.field(default=False, name="runtime")
    code: Literal["deciding", "optional", "opaque"] = "optional"
    unused: tuple[str, ...] = ()

    def wheel_for(self, cuda_major: int) -> str:
        """From CUDA 13 on, only cuDNN's name says which CUDA it is for."""
        suffixed = cuda_major < 13 or self.name == "cudnn"
        return f"{self.wheel}-cu{cuda_major}" if suffixed else self.wheel


@cache
def families() -> dict[str, Family]:
    return datafiles.by_key(datafiles.read("cuda")["families"], Family)


def is_deciding(family: str) -> bool:
    return families()[family].code == "deciding"


def is_unused(file_name: str) -> bool:
    return any(file_name.startswith(f"lib{n}.") for f in families().values() for n in f.unused)


def toolkit_families() -> frozenset[str]:
    return frozenset(families()) - {"cudnn"}


@cache
def file_pattern() -> str:
    """Matches the file name of any library that a cell records. Wheels may add a hash to it."""
    names = [family.files for family in families().values()]
    names.append(datafiles.read("cuda")["other_libraries"])
    return rf"lib(?P<name>{'|'.join(names)})(?:-[0-9a-f]{{8}})?\.so(?:\.\d+)*$"


def family_of(library: str) -> str | None:
    """`cublas` for `cublasLt`."""
    return next((f.name for f in families().values() if re.fullmatch(f.files, library)), None)


def family_of_file(file_name: str) -> str | None:
    match = re.match(file_pattern(), file_name)
    return family_of(match["name"]) if match else None


def family_of_wheel(wheel: str) -> str | None:
    stem = re.sub(r"-cu\d+$", "", wheel)
    return next((f.name for f in families().values() if f.wheel == stem), None)


def is_toolkit_wheel(wheel: str) -> bool:
    """Whether the wheel is part of a CUDA release, as compilers and headers are too."""
    return wheel.startswith("nvidia-cuda-") or family_of_wheel(wheel) in toolkit_families()


def comes_with_cuda(wheel: str) -> bool:
    """Whether a cell's `cuda` or `cudnn` decides its release."""
    return wheel == TOOLKIT_WHEEL or is_toolkit_wheel(wheel) or family_of_wheel(wheel) is not None
