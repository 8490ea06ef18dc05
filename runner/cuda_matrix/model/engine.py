"""What the rest of the tool asks of an engine."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from cuda_matrix.model.cell import Cell
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.host import Gpu, Host
from cuda_matrix.model.lock import Note

# The variable that names a launch's `out`.
OUT = "MATRIX_OUT"


@dataclass(frozen=True)
class Site:
    """Where things are, as a process in the cell sees them."""

    prefix: str
    probes: str
    # Empty at the start of each launch.
    home: str
    # It lasts from one run to the next.
    jit_cache: str
    # The configuration's folder, for the user's checks.
    project: str


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    gpus: Sequence[Gpu] = ()
    with_project: bool = False
    # One of the engine's hosts. None leaves the choice to it.
    host: Host | None = None
    # The same in every run for the same work, so that an engine may pick up what an interrupted
    # run left. None for work that must be done anew.
    key: str | None = None
    # The user's, which win over ours.
    variables: Mapping[str, str] = field(default_factory=dict)
    # Of this machine, by the variable that names each in the cell: to read, and one to write.
    data: Mapping[str, Path] = field(default_factory=dict)
    out: Path | None = None


@dataclass(frozen=True)
class Base:
    """The image at the bottom of a cell."""

    name: str
    id: str
    variables: Mapping[str, str]


@dataclass(frozen=True)
class Copies:
    """An engine that keeps its own copy of each layer."""

    folder: Path
    # The `chain` of each that it has already.
    held: frozenset[str]
    one_at_a_time: bool


class Sandbox(Protocol):
    """A cell that is ready to run."""

    @property
    def site(self) -> Site: ...

    @property
    def image(self) -> str | None: ...

    @property
    def digest(self) -> str | None:
        """Of the image that runs."""

    @property
    def base(self) -> Base | None: ...

    @property
    def notes(self) -> tuple[Note, ...]: ...

    def run(self, launch: Launch) -> AbstractContextManager[Iterator[str]]:
        """Starts a process and gives its output by lines. Leaving the context ends it."""

    def interact(self, launch: Launch) -> int:
        """Runs a process on our own standard streams, and gives its exit status."""


@dataclass(frozen=True)
class PreparedCell:
    cell: Cell
    environment: Environment
    sandbox: Sandbox


class Engine(Protocol):
    """Called from several threads at once."""

    name: str

    @property
    def at_once(self) -> int | None:
        """How many launches may be in flight, if its own scheduler gives each a GPU to itself."""

    def hosts(self) -> Sequence[Host]:
        """The machines that every cell runs on; at least one."""

    def admit(self, cell: Cell) -> None:
        """Raises a CellError if the cell cannot run here, before anything is downloaded for it."""

    def stamp(self, cell: Cell, bases: Sequence[str]) -> object:
        """All about the engine that can change what is observed. It pulls and runs nothing."""

    def copies(self) -> Copies | None:
        """Where it copies layers to; None if it copies none, or not to a disk that we can see."""

    def prepare(self, environment: Environment) -> Sandbox:
        """Raises a CellError if the cell cannot be made ready."""

    def close(self) -> None:
        """Lets go of every connection, thread and lease."""
