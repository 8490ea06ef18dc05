"""Which calls are using a cache. A lease also ends with its process, even one that is killed."""

import secrets
from pathlib import Path
from typing import IO

from cuda_matrix.support.cache import MARK, Cache, try_lock
from cuda_matrix.support.workers import Once

# Held while a lease is taken or read, and by `matrix clean` for as long as it works.
GATE = "leases"


class Lease:
    def __init__(self, cache: Cache) -> None:
        self._cache, self._once = cache, Once[str]()
        self._file: IO[str] | None = None

    def take(self) -> str:
        """Its name, which begins with the cache's own."""
        return self._once.get(None, self._take)

    def close(self) -> None:
        if self._file:
            Path(self._file.name).unlink(missing_ok=True)
            self._file.close()

    def _take(self) -> str:
        with self._cache.lock(GATE):
            name = f"{cache_name(self._cache)}-{secrets.token_hex(4)}"
            self._file = (self._cache.folder("leases") / name).open("w")
            try_lock(self._file)
        return name


def live(cache: Cache) -> set[str]:
    """The caller holds the gate."""
    found = set()
    for path in cache.folder("leases").iterdir():
        if path.name != MARK:
            with path.open("a") as file:
                if try_lock(file):
                    path.unlink(missing_ok=True)
                else:
                    found.add(path.name)
    return found


def cache_name(cache: Cache) -> str:
    """Random, since one daemon may serve many machines with a cache at the same path.

    The caller holds the gate.
    """
    path = cache.folder("locks") / "name"
    if not (path.exists() and path.stat().st_size):
        path.write_text(secrets.token_hex(4))
    return path.read_text()
