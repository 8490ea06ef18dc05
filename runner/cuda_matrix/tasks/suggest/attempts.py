"""The stacks that a search has set aside, and why."""

from dataclasses import dataclass, field

from cuda_matrix.model.cell import Cell
from cuda_matrix.model.lock import Lock
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.versions import AUTO

# The stack is not to blame: it could not be looked at.
ERROR = "error"


@dataclass(frozen=True)
class Attempt:
    stack: str
    # What decided: tables, index, binaries, run or error.
    by: str
    reason: str


@dataclass(frozen=True)
class Attempts:
    progress: Progress
    made: list[Attempt] = field(default_factory=list)

    def set_aside(self, stack: str, by: str, reason: str) -> None:
        self.made.append(Attempt(stack, by, reason.strip()))
        self.progress.say(f"Set aside ({by}): {stack}")


def describe(cell: Cell, lock: Lock | None = None) -> str:
    if cell.env:
        return "what is installed"
    version, cuda = (lock.version, lock.cuda) if lock else (cell.version, cell["cuda"])
    words = [cell.framework, *([version] if version and version != AUTO else [])]
    return " ".join(words) + f" on CUDA {cuda}" * (cuda != AUTO)
