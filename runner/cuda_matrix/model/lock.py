"""The exact files of one cell."""

import platform
from dataclasses import dataclass

from cuda_matrix.support.hashing import digest

# The layers of an environment, from the most shared to the least.
LAYERS = ("python", "cuda", "cuda-extra", "cudnn", "framework", "packages")


@dataclass(frozen=True)
class Wheel:
    name: str
    version: str
    layer: str
    index: str
    sha256: str | None
    size: int | None


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    layer: str
    channel: str
    # Its path inside the channel.
    file: str
    sha256: str | None
    size: int | None

    @property
    def build(self) -> str:
        return self.file.removesuffix(".conda").removesuffix(".tar.bz2").rpartition("-")[2]


@dataclass(frozen=True)
class Note:
    kind: str
    text: str


@dataclass(frozen=True)
class Lock:
    version: str | None
    cuda: str
    cudnn: str | None
    python: str
    # Where CUDA comes from: packages, framework (built in), path or base.
    cuda_from: str
    # The folder on PyTorch's own index, if the build is from there.
    torch_index: str | None
    notes: tuple[Note, ...]
    conda: tuple[CondaPackage, ...]
    wheels: tuple[Wheel, ...]

    @property
    def packages(self) -> tuple[CondaPackage | Wheel, ...]:
        return (*self.conda, *self.wheels)

    @property
    def fingerprint(self) -> str:
        return digest(sorted(identity(package) for package in self.packages))


def identity(package: CondaPackage | Wheel) -> str:
    """The same for the same file, wherever it is served."""
    return f"{package.name} {package.version} {package.sha256}"


def host_platform() -> str:
    """By conda's name for it."""
    machine = platform.machine()
    return "linux-64" if machine == "x86_64" else f"linux-{machine}"
