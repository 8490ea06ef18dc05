"""Writing the files that users keep."""

import errno
import os
import threading
from pathlib import Path

from cuda_matrix.support.errors import DiskFullError, UsageError


def write_whole(path: Path, text: str) -> None:
    """Replaces `path` in one step, so that an interruption leaves the old file or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="replace")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        kind = DiskFullError if error.errno in (errno.ENOSPC, errno.EDQUOT) else UsageError
        raise kind(f"cannot write {path}: {error.strerror}.") from error
