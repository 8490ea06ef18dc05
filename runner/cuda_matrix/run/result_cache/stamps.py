"""Values that change when files do, without reading the files."""

import contextlib
import hashlib
import itertools
import os
import re
import stat
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import Path

from cuda_matrix.model.environment import Environment, HostFiles
from cuda_matrix.support import workers
from cuda_matrix.support.hashing import digest

# Past this, looking would take longer than probing.
MOST_FILES = 1_000_000
CODE = re.compile(r"\.(py|pyc|pth|so)(\.\d+)*$")
# ldconfig rewrites the first whenever the system's libraries change.
LOADER_FILES = ("/etc/ld.so.cache", "/etc/ld.so.preload")
# Bytecode follows its source, and any import writes it. Packages count if they are on the path.
PASSED_OVER = ("__pycache__", ".git", "site-packages")
DEFAULT_CUDA_HOME = "/usr/local/cuda"


class TooManyFiles(Exception):
    pass


def of_files(paths: Iterable[str | Path]) -> str:
    stamps = list(itertools.islice(map(_of_file, paths), MOST_FILES + 1))
    if len(stamps) > MOST_FILES:
        raise TooManyFiles
    return hashlib.sha256(os.fsencode("\n".join(stamps))).hexdigest()


def _of_file(path: str | Path) -> str:
    """Of what a link leads to."""
    try:
        status = os.stat(path)
    except OSError:
        return f"{path} is absent"
    if stat.S_ISDIR(status.st_mode):
        return f"{path}/"
    # The change time also catches a writer that puts the old time back. But a new hard link
    # moves it, and installers and this tool make those all the time.
    changed = status.st_ctime_ns if status.st_nlink == 1 else 0
    return (
        f"{path} {status.st_size} {status.st_mtime_ns} {status.st_ino} {status.st_mode} {changed}"
    )


def of_system() -> str:
    return digest(os.uname().release, of_files(LOADER_FILES))


def of_environment(environment: Environment) -> str:
    """Every file of this machine that an `env:` could load. Raises TooManyFiles."""
    assert environment.host_files
    with workers.MANY_FILES:
        return of_files(_loadable(environment.host_files, environment))


def _loadable(files: HostFiles, environment: Environment) -> Iterator[str]:
    kept, seen = environment.kept, set[str]()
    yield from map(str, files.binaries)
    for prefix in files.prefixes:
        yield str(prefix / "pyvenv.cfg")
        for name in ("bin", "lib", "conda-meta"):
            yield from _inside(str(prefix / name))
    for entry in f"{kept.get('LD_LIBRARY_PATH', '')}:{kept.get('LD_PRELOAD', '')}".split(":"):
        yield from (entry, *_inside(entry))
    for folder in files.imports:
        installed = any(folder.is_relative_to(prefix) for prefix in files.prefixes)
        # Any other may be a checkout, which also holds data, and the results of this very run.
        everything = installed or folder.name.endswith("-packages")
        yield str(folder)
        below = _below(str(folder), seen)
        yield from below if everything else filter(CODE.search, below)
    for name in ("CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"):
        home = kept.get(name, DEFAULT_CUDA_HOME)
        for part in ("bin", "lib", "lib64", "include", "nvvm/bin", "nvvm/lib64", "nvvm/libdevice"):
            yield from _inside(os.path.join(home, part))


def _inside(folder: str) -> list[str]:
    try:
        return sorted(os.path.join(folder, name) for name in os.listdir(folder))
    except OSError:
        return []


def _below(top: str, seen: set[str]) -> Iterator[str]:
    """Through links too, each folder once."""
    ahead = [(top, True)]
    while ahead:
        folder, may_be_linked = ahead.pop()
        if may_be_linked:
            if (real := os.path.realpath(folder)) in seen:
                continue
            seen.add(real)
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in sorted(entries, key=attrgetter("name")):
                if not entry.is_dir():
                    yield entry.path
                elif entry.name not in PASSED_OVER:
                    ahead.append((entry.path, entry.is_symlink()))
