"""Why one cell cannot go on."""

import contextlib
import errno
import traceback
from collections.abc import Iterator
from pathlib import Path

from cuda_matrix.model.enums import Cause, Verdict
from cuda_matrix.model.finding import Finding, message
from cuda_matrix.support.errors import MatrixError, UsageError
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.support.text import followed, shorten

DISK_ADVICE = (
    "Free some disk (`matrix clean` can), move MATRIX_CACHE_DIR, or use --link or --drop-images."
)


class CellError(MatrixError):
    """One cell cannot go on. The run keeps it as that cell's result and carries on."""

    verdict: Verdict

    def __init__(self, cause: Cause, reason: str, advice: str) -> None:
        self.cause, self.reason, self.advice = cause, hide_credentials(reason), advice
        super().__init__(self.reason)

    @property
    def finding(self) -> Finding:
        reason, advice = (message("verbatim", text=text) for text in (self.reason, self.advice))
        return Finding(self.verdict, self.cause, reason, advice)

    @property
    def in_full(self) -> str:
        return followed(self.reason, self.advice)


class UnavailableError(CellError):
    """No such combination can be installed."""

    verdict = Verdict.UNAVAILABLE

    def __init__(self, reason: str, advice: str) -> None:
        super().__init__(Cause.NO_BUILD, reason, advice)


class InfrastructureError(CellError):
    """Something went wrong that is not the stack's fault."""

    verdict = Verdict.ERROR


class IncompatibleError(CellError):
    """The stack was turned away before any probe ran."""

    verdict = Verdict.FAIL


def tool_error(cause: Cause, doing: str, message: object, advice: str) -> InfrastructureError:
    """From another tool's error. A full disk shows up in any of them."""
    text = " ".join(str(message).split())
    if "no space left on device" in text.lower() or "disk quota exceeded" in text.lower():
        cause, advice = Cause.DISK, DISK_ADVICE
    return InfrastructureError(cause, f"{doing}: {shorten(text, 500)}", advice)


@contextlib.contextmanager
def one_cell() -> Iterator[None]:
    """Whatever goes wrong inside, even a bug of ours, is a CellError and stops no other cell."""
    try:
        yield
    except (CellError, UsageError):
        raise
    except OSError as error:
        refused = error.errno in (errno.EACCES, errno.EROFS, errno.EPERM, errno.ENOTDIR)
        advice = "Check that path. MATRIX_CACHE_DIR names the cache, which must be writable."
        cause = Cause.DISK if refused else Cause.UNKNOWN
        raise tool_error(cause, "A file operation failed", error, advice) from error
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        doing = f"cuda-matrix itself failed at {Path(frame.filename).name}:{frame.lineno}"
        raise tool_error(Cause.UNKNOWN, doing, repr(error), "Please report this.") from error
