"""Something that this tool keeps on a disk, and how to remove it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Leftover:
    kind: str
    what: str
    # What removing it frees. None where the engine does not say.
    bytes: int | None
    # Returns what had to stay, each with the reason.
    remove: Callable[[], list[str]]
