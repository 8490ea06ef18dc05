"""A machine's driver and GPUs."""

import re
from dataclasses import dataclass
from pathlib import Path

# The user-mode driver's files for computing, as the container toolkit lists them.
DRIVER_FILES = re.compile(
    r"lib(cuda|cudadebugger|dxcore|nvidia-(ml|cfg|ptxjitcompiler|nvvm\d*|gpucomp|fatbinaryloader"
    r"|allocator|compiler|tileiras))\.so"
)


@dataclass(frozen=True)
class Gpu:
    name: str
    capability: str
    uuid: str
    index: int

    def goes_by(self, name: str) -> bool:
        """Its index, or the start of its UUID."""
        return name == str(self.index) or bool(name and self.uuid.lower().startswith(name.lower()))


@dataclass(frozen=True)
class Host:
    gpus: tuple[Gpu, ...] = ()
    driver: str | None = None
    # The newest CUDA that the driver supports.
    cuda: str | None = None
    library: Path | None = None
    # Why a driver that is installed does not work.
    fault: str | None = None
    # How an engine finds this machine, if it is another than the one that we run on.
    selector: tuple[tuple[str, str], ...] = ()

    def placements(self) -> list["Placement"]:
        peers = [*self.gpus[1:], self.gpus[0]] if len(self.gpus) > 1 else [None]
        pairs = zip(self.gpus or [None], peers, strict=True)
        return [Placement(self, gpu, peer) for gpu, peer in pairs]

    def driver_files(self) -> dict[str, Path]:
        """The driver's libraries, by every name that they are loaded under."""
        folder = self.library.parent.iterdir() if self.library else ()
        files = (path for path in folder if DRIVER_FILES.match(path.name) and path.exists())
        found = {path.name: path.resolve() for path in sorted(files)}
        # The bare name is for the linker, with which Triton builds its launchers.
        names = ("libcuda.so.1", "libcuda.so")
        return dict.fromkeys(names, self.library) | found if self.library else {}


@dataclass(frozen=True)
class Placement:
    """Where a cell is probed."""

    host: Host
    gpu: Gpu | None
    # Another selected GPU, for the matmul across devices.
    peer: Gpu | None = None

    @property
    def gpus(self) -> list[Gpu]:
        return [gpu for gpu in (self.gpu, self.peer) if gpu]
