"""One combination to test, as it was asked for."""

from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO


@dataclass(frozen=True)
class LocalPath:
    """A path as typed, which is the same on every host, and where it leads on this one."""

    text: str
    path: Path


# `auto`, a version, or a folder to take the libraries from.
Source = str | LocalPath


@dataclass(frozen=True)
class Shape:
    m: int
    n: int
    k: int
    batch: int = 1
    dtype: str = "float32"

    def __str__(self) -> str:
        batch = f"{self.batch} of " if self.batch > 1 else ""
        return f"{self.dtype} {batch}{self.m}x{self.n}x{self.k}"


@dataclass(frozen=True)
class Check:
    name: str
    run: str
    timeout: float = 600
    needs_gpu: bool = False


@dataclass(frozen=True)
class Cell:
    id: str = ""
    framework: str = "cublas"
    version: str = AUTO
    cuda: Source = AUTO
    cudnn: Source = AUTO
    python: str = AUTO
    env: LocalPath | None = None
    image: str | None = None
    base: str | None = None
    packages: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    # Asked for by name, so being unavailable is no mere hole in a cross product.
    included: bool = False

    def requested(self) -> dict[str, object]:
        request: dict[str, object] = {"framework": self.framework, "version": self.version}
        for key, source in (("cuda", self.cuda), ("cudnn", self.cudnn)):
            request[key] = {"path": source.text} if isinstance(source, LocalPath) else source
        request["python"] = self.python
        extras = {
            "env": self.env and self.env.text,
            "image": self.image,
            "base": self.base,
            "packages": list(self.packages),
        }
        return request | {key: value for key, value in extras.items() if value}


@dataclass(frozen=True)
class Match:
    """A partial description of cells. Each key lists the values that it accepts."""

    framework: tuple[tuple[str, str], ...] = ()
    cuda: tuple[Source, ...] = ()
    cudnn: tuple[Source, ...] = ()
    python: tuple[str, ...] = ()
    name: tuple[str, ...] = ()

    def accepts(self, cell: Cell) -> bool:
        axes = ((self.cuda, cell.cuda), (self.cudnn, cell.cudnn), (self.python, cell.python))
        return (
            all(not wanted or any(_fits(w, value) for w in wanted) for wanted, value in axes)
            and (not self.name or cell.id in self.name)
            and (
                not self.framework
                or any(
                    name == cell.framework and (version == AUTO or _fits(version, cell.version))
                    for name, version in self.framework
                )
            )
        )


def _fits(wanted: Source, value: Source) -> bool:
    if isinstance(wanted, LocalPath) or isinstance(value, LocalPath) or AUTO in (wanted, value):
        return wanted == value
    return versions.begins(value, wanted)
