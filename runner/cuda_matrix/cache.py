"""The cache folder. An entry is named for its content, and is either whole or absent."""

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cache:
    root: Path

    @classmethod
    def default(cls) -> "Cache":
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folder = os.environ.get("MATRIX_CACHE_DIR") or Path(home) / "cuda-matrix"
        return cls(Path(folder).expanduser().resolve())

    def folder(self, *names: str) -> Path:
        """A folder that is made if need be, and that only its owner can enter."""
        path = self.root.joinpath(*names)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    def entry(self, kind: str, key: str, fill: Callable[[Path], None]) -> Path:
        """The folder `kind/key`. If it is absent, `fill` is given an empty draft to make it in."""
        path = self.root / kind / key
        if path.is_dir():
            return path
        draft = self.folder(kind) / f"{key}.draft"
        with (self.folder("locks") / f"{kind}-{key}").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.is_dir():
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    fill(draft)
                    draft.rename(path)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
        return path


def digest(*values: object) -> str:
    """A short, stable name for JSON-like values."""
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]
