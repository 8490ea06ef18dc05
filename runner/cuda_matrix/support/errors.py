"""The errors that end a whole command."""


class MatrixError(Exception):
    """The base of every error that the Python functions raise."""


class UsageError(MatrixError):
    """Bad usage or input. The message says where, why, and what to do."""


class DiskFullError(UsageError):
    """A file that the user keeps cannot be written, through no fault of the input."""
