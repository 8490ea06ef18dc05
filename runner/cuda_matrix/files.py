"""Writing the files that users keep."""

import os
from pathlib import Path

from cuda_matrix.errors import UsageError


def write_whole(path: Path, text: str) -> None:
    """Replaces `path` in one step, so that an interruption leaves the old file or the new."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding="utf-8", errors="replace")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}.") from error
