"""Notices when a folder of the cache is no longer what was put there."""

import contextlib
import json
import os
from collections.abc import Callable
from pathlib import Path

from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support import workers
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.files import write_whole

# The size, the mode and the time in seconds of each file, by its path inside the folder.
Listing = dict[str, list[int]]


def sealed_entry(
    cache: Cache, kind: str, key: str, fill: Callable[[Path], None], is_source: bool
) -> Path:
    """As `Cache.entry`, and made again if it has changed.

    A file that was written to cannot be, if the entry `is_source`: it is one with the download that
    it would be linked from again.
    """
    seal = cache.folder(kind) / f"{key}.seal"
    with cache.lock(f"seal-{kind}-{key}"):
        was = None
        if cache.has(kind, key):
            with contextlib.suppress(OSError, ValueError):
                was = json.loads(seal.read_bytes())
        path = cache.entry(kind, key, fill)
        now = _listing(path)
        if was is not None and (changed := _changed(was, now)):
            written = [name for name in changed if name in was and name in now]
            if is_source and written:
                raise InfrastructureError(
                    Cause.DISK,
                    f"{written[0]} has been changed in the cache, {cache.root}.",
                    "Run `matrix clean packages`, and let no check write to the cell's own files.",
                )
            now = _listing(cache.entry(kind, key, fill, again=True))
        if now != was:
            write_whole(seal, json.dumps(now))
    return path


def _changed(was: Listing, now: Listing) -> list[str]:
    # When every time is another, the cache was copied, as CI systems do.
    kept = 3 if any(now.get(name) == entry for name, entry in was.items() if entry[1:]) else 1
    return sorted(n for n in {*was, *now} if was.get(n, [-1])[:kept] != now.get(n, [-1])[:kept])


def _listing(top: Path) -> Listing:
    found, ahead, start = {}, [str(top)], len(str(top)) + 1
    with workers.MANY_FILES:
        while ahead:
            with os.scandir(ahead.pop()) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        ahead.append(entry.path)
                    elif entry.is_symlink():
                        found[entry.path[start:]] = [len(os.readlink(entry.path))]
                    else:
                        status = entry.stat()
                        stamp = [status.st_size, status.st_mode, int(status.st_mtime)]
                        found[entry.path[start:]] = stamp
    return found
