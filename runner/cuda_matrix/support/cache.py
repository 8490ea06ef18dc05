"""The cache folder. An entry is named for its content, and is either whole or absent."""

import contextlib
import fcntl
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cuda_matrix.support import cancellation

# In each folder that we made at the cache's top, which may be a folder of the user's.
MARK = ".made-by-cuda-matrix"
DRAFT = ".draft-"


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def default(cls) -> "Cache":
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folder = os.environ.get("MATRIX_CACHE_DIR") or Path(home) / "cuda-matrix"
        return cls(Path(folder).expanduser().resolve())

    def folder(self, kind: str, *names: str) -> Path:
        """A folder that is made if need be, and that only its owner can enter."""
        with contextlib.suppress(FileExistsError):
            (self.root / kind).mkdir(mode=0o700, parents=True)
            (self.root / kind / MARK).touch()
        path = self.root.joinpath(kind, *names)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    def own_folders(self) -> list[Path]:
        marks = self.root.glob(f"*/{MARK}")
        return sorted(mark.parent for mark in marks if not mark.parent.is_symlink())

    def has(self, kind: str, key: str) -> bool:
        return os.path.isdir(self.root / kind / key)

    def entry(self, kind: str, key: str, fill: Callable[[Path], None], again: bool = False) -> Path:
        """The folder `kind/key`. If it is absent, `fill` is given an empty draft to make it in."""
        path = self.root / kind / key
        if path.is_dir() and not again:
            return path
        # A name of its own, since an installer can outlive a run that was killed, and write on.
        draft, old = (self.folder(kind) / f"{key}{DRAFT}{secrets.token_hex(4)}" for _ in range(2))
        with self.lock(f"{kind}-{key}"):
            if again or not path.is_dir():
                draft.mkdir()
                try:
                    fill(draft)
                    cancellation.check()
                    if again:
                        path.rename(old)
                    draft.rename(path)
                finally:
                    for leftover in (draft, old):
                        shutil.rmtree(leftover, ignore_errors=True)
        return path

    @contextlib.contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Against other threads and other processes. It ends with the process that holds it."""
        with self._lock_file(name) as file:
            while not try_lock(file):
                cancellation.sleep(cancellation.POLL_SECONDS)
            yield

    def sweep(self) -> None:
        """Removes the drafts that nobody is working on."""
        for draft in self.root.glob(f"*/{'[0-9a-f]' * 20}{DRAFT}*"):
            with self._lock_file(f"{draft.parent.name}-{draft.stem}") as file:
                if try_lock(file):
                    shutil.rmtree(draft, ignore_errors=True)

    def _lock_file(self, name: str) -> IO[str]:
        return (self.folder("locks") / name).open("w")


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
