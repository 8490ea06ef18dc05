"""Which commands are using a cache. A lease ends with its process, even one that is killed."""

import atexit
import functools
import secrets
from pathlib import Path

from cuda_matrix.support.cache import MARK, Cache, try_lock

# Held while a lease is taken or read, and by `matrix clean` for as long as it works.
GATE = "leases"


@functools.cache
def take(cache: Cache) -> str:
    """This process's lease. It begins with the cache's own name."""
    with cache.lock(GATE):
        name = f"{cache_name(cache)}-{secrets.token_hex(4)}"
        file = (cache.folder("leases") / name).open("w")
        try_lock(file)
    atexit.register(file.close)
    atexit.register(Path(file.name).unlink, missing_ok=True)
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
