"""The exact files of one cell."""

import platform
from typing import Annotated

import msgspec

from cuda_matrix.model.cell import AXES
from cuda_matrix.model.errors import CellError
from cuda_matrix.support.hashing import digest

# The layers of an environment, from the most shared to the least.
LAYERS = (
    *("python", "compiler", "cuda", "headers", "nvcc", "cuda-extra", "cudnn"),
    *("framework", "packages", "tools", "built"),
)
# What is built from source for one cell, and what that takes, which stays out of the cell.
BUILT, TOOLS = "built", "tools"
# In place of an index's name.
LOCAL, BY_URL = "local", "url"
LayerName = Annotated[str, msgspec.Meta(pattern=rf"^({'|'.join(LAYERS)})\Z")]
# Safe in a requirements file and on a command line.
Token = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.+!-]*\Z")]


class Locked(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A key from a later release could change what is installed, so none is passed over."""


class Wheel(Locked, frozen=True, omit_defaults=True):
    name: Token
    version: Token
    layer: LayerName
    index: str
    sha256: Token | None
    size: int | None
    # Less any credentials. A repository's ends in its commit.
    url: str | None = None


class CondaPackage(Locked, frozen=True):
    name: Token
    version: Token
    layer: LayerName
    channel: str
    # Its path inside the channel.
    file: str
    sha256: Token | None
    size: int | None

    @property
    def build(self) -> str:
        return self.file.removesuffix(".conda").removesuffix(".tar.bz2").rpartition("-")[2]


class Note(Locked, frozen=True):
    kind: str
    text: str


class Lock(Locked, frozen=True):
    version: str | None
    cuda: Token
    cudnn: str | None
    python: Token
    # Where CUDA comes from: packages, framework (built in), path or base.
    cuda_from: str
    # The folder on PyTorch's own index, if the build is from there.
    torch_index: Token | None
    notes: tuple[Note, ...]
    conda: tuple[CondaPackage, ...]
    wheels: tuple[Wheel, ...]

    @property
    def versions(self) -> dict[str, str | None]:
        return {axis: getattr(self, axis) for axis in AXES}

    @property
    def packages(self) -> tuple[CondaPackage | Wheel, ...]:
        return (*self.conda, *self.wheels)

    @property
    def fingerprint(self) -> str:
        return digest(sorted(identity(package) for package in self.packages))


def identity(package: CondaPackage | Wheel) -> str:
    """The same for the same file, wherever it is served."""
    content = package.sha256 or getattr(package, "url", None)
    return f"{package.name} {package.version} {content}"


def host_platform() -> str:
    """By conda's name for it."""
    machine = platform.machine()
    return "linux-64" if machine == "x86_64" else f"linux-{machine}"


# None is for a cell that installs nothing.
Resolution = Lock | CellError | None
