"""The errors that end a whole command."""

from enum import IntEnum


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    INCOMPLETE = 3
    INTERRUPTED = 130
    TERMINATED = 143


class UsageError(Exception):
    """Bad usage or input. The message says where, why, and what to do."""

    code = ExitCode.USAGE


class DiskFullError(UsageError):
    """A file that the user keeps cannot be written, through no fault of the input."""

    code = ExitCode.INCOMPLETE


class Terminated(BaseException):
    """SIGTERM, raised so that containers and half-built folders are cleared away."""
