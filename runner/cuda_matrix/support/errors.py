"""The errors that end a whole command."""

from cuda_matrix.support.secrets import hide_credentials


class MatrixError(Exception):
    """The base of every error that the Python functions raise."""

    def __init__(self, text: str) -> None:
        super().__init__(hide_credentials(text))


class UsageError(MatrixError):
    """Bad usage or input. The message says where, why, and what to do."""


class DiskFullError(UsageError):
    """A file that the user keeps cannot be written, through no fault of the input."""
