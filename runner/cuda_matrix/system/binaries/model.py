"""A binary, and the GPUs that its code is for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from cuda_matrix.support import versions


class Unreadable(Exception):
    """A file that cannot be inspected. The message follows its name: `is damaged: ...`."""


class Damaged(Unreadable):
    def __init__(self, problem: str) -> None:
        super().__init__(f"is damaged: {problem}")


class OtherFormat(Unreadable):
    """Nothing is wrong with it, and it is no Linux binary."""


@dataclass(frozen=True, order=True)
class Target:
    # 86 for compute capability 8.6.
    architecture: int
    # `a` for that capability alone, `f` for the rest of its family too.
    suffix: str = ""
    # The version of the PTX language, or () for native code.
    isa: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{'compute' if self.isa else 'sm'}_{self.architecture}{self.suffix}"

    @property
    def in_full(self) -> str:
        """`compute_90@8.4`."""
        return f"{self}@{'.'.join(map(str, self.isa))}".removesuffix("@")

    @classmethod
    def parse(cls, in_full: str) -> "Target":
        name, _, isa = in_full.partition("_")[2].partition("@")
        number = name.rstrip("af")
        return cls(int(number), name.removeprefix(number), versions.parts(isa) if isa else ())


# The targets of one fat binary: the kernels of one source file, in each form that they have.
Unit = frozenset[Target]


@dataclass(frozen=True)
class Binary:
    path: str
    # How many fat binaries have each set of targets.
    units: Counter[Unit] = field(default_factory=Counter)
    soname: str | None = None
    needed: tuple[str, ...] = ()

    @property
    def targets(self) -> list[Target]:
        return sorted({target for unit in self.units for target in unit})

    @property
    def sass(self) -> list[str]:
        return names(target for target in self.targets if not target.isa)

    @property
    def ptx(self) -> list[str]:
        return names(target for target in self.targets if target.isa)

    @property
    def ptx_isa(self) -> str | None:
        """The newest version of the PTX language in it."""
        return ".".join(map(str, max((target.isa for target in self.targets), default=()))) or None


def names(targets: Iterable[Target]) -> list[str]:
    return list(dict.fromkeys(map(str, sorted(targets))))
