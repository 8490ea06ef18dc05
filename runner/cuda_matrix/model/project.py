"""What a project, or an entry of `packages:`, asks to have installed."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from packaging.requirements import Requirement


@dataclass(frozen=True)
class Need:
    """One requirement."""

    # Normalised.
    name: str
    # As PEP 508 has it. For a `path`, the name and any extras.
    text: str
    # FILE:LINE
    where: str = field(default="", compare=False)
    # It is the project's own pin, which an axis overrides.
    is_movable: bool = False
    # It only fixes the version of what something else asks for.
    is_constraint: bool = False
    # It was written for conda, and so the index may not have it.
    is_optional: bool = False
    # A folder or an archive on this machine.
    path: Path | None = None
    # Of a folder: what its build needs, and whether its dependencies are among the other needs.
    build_needs: tuple[str, ...] = ()
    is_read: bool = False

    @property
    def requirement(self) -> "Requirement":
        from packaging.requirements import Requirement

        return Requirement(self.text)

    @property
    def pin(self) -> str | None:
        """The one release that it names: 2.4.1 for ==2.4.1+cu118, and 2.4 for ==2.4.*."""
        exact = (s.version for s in self.requirement.specifier if s.operator in ("==", "==="))
        return next((version.partition("+")[0].removesuffix(".*") for version in exact), None)

    def __str__(self) -> str:
        return f"{self.text} ({self.where})" if self.where else self.text


@dataclass(frozen=True)
class Needs:
    # As it was typed, which is how ids and results name it.
    text: str
    needs: tuple[Need, ...] = ()
    # Further indexes and pages of links, as the lines of a requirements file.
    places: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Project(Needs):
    """None is what its files do not say."""

    framework: str | None = None
    version: str | None = None
    cuda: str | None = None
    cudnn: str | None = None
    python: str | None = None
    # The Pythons that it allows, as a specifier.
    pythons: str = ""
    # A line for each file that was read, each disagreement, and each thing that was not read.
    taken: tuple[str, ...] = field(default=(), compare=False)
    remarks: tuple[str, ...] = field(default=(), compare=False)
    unread: tuple[str, ...] = field(default=(), compare=False)
