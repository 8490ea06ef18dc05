"""Writing the files that users keep."""

import contextlib
import errno
import fcntl
import os
import threading
from collections.abc import Iterator
from pathlib import Path

from cuda_matrix.support.errors import DiskFullError, UsageError

StrPath = str | os.PathLike[str]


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


@contextlib.contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """With other threads and processes, on a file system that can lock a folder."""
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(OSError):
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
