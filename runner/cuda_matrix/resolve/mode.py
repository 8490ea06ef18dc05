"""What resolving may do to `matrix.lock`."""

from enum import Enum, auto


class Mode(Enum):
    ADD = auto()  # add what is missing
    FROZEN = auto()  # refuse to change the file
    LOOK = auto()  # resolve what is missing, and write nothing
    REWRITE = auto()  # also retry what was unavailable, and drop cells that are gone
    UPGRADE = auto()  # resolve everything afresh
    IGNORE = auto()  # the same, and write nothing

    @classmethod
    def of_run(cls, locked: bool) -> "Mode":
        return cls.FROZEN if locked else cls.ADD
