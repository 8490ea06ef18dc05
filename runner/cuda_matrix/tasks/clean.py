"""What this tool has left on the disk, for `matrix clean`."""

import os
import shutil
import stat
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from cuda_matrix.model.leftover import Leftover
from cuda_matrix.support.cache import MARK, Cache

# The cache's folders, by what they are to the user. `locks` and `leases` are in use as we work.
GROUPS = {
    "packages": ("uv", "conda", "pythons", "layers", "prefixes", "drivers"),
    "kernels": ("jit", "home"),
    "observations": ("observations",),
}
IN_USE = ("locks", "leases")
KINDS = (*GROUPS, "images")


def in_cache(cache: Cache) -> Iterator[Leftover]:
    """Only the folders that bear our mark: the cache may lie in a folder of the user's."""
    groups: dict[str, list[Path]] = {kind: [] for kind in GROUPS}
    for folder in cache.own_folders():
        if folder.name not in IN_USE:
            kind = next((k for k, names in GROUPS.items() if folder.name in names), "packages")
            groups[kind].append(folder)
    for kind, folders in groups.items():
        if folders:
            what = f"{', '.join(folder.name for folder in folders)} in {cache.root}"
            yield Leftover(kind, what, _freed_by(folders), partial(_remove, folders))


def _freed_by(folders: Sequence[Path]) -> int:
    """A file that is also linked from elsewhere, as those of a `path:` are, frees nothing."""
    links_left: dict[int, int] = {}
    total = 0
    for folder in folders:
        for parent, names, files in os.walk(folder):
            for name in (*names, *files):
                status = os.lstat(os.path.join(parent, name))
                links = 1 if stat.S_ISDIR(status.st_mode) else status.st_nlink
                links_left[status.st_ino] = left = links_left.get(status.st_ino, links) - 1
                total += status.st_blocks * 512 * (left == 0)
    return total


def _remove(folders: Sequence[Path]) -> list[str]:
    stayed = []
    for folder in folders:
        try:
            for entry in [path for path in folder.iterdir() if path.name != MARK]:
                if entry.is_dir() and not entry.is_symlink():
                    # In one step, so that an interruption leaves no half of an entry in its place.
                    shutil.rmtree(entry.rename(entry.with_name(f".removed-{os.urandom(4).hex()}")))
                else:
                    entry.unlink()
            shutil.rmtree(folder)
        except OSError as error:
            stayed.append(f"{folder}: {error.strerror}")
    return stayed
