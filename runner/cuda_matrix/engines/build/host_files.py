"""This machine's own files, for the host-made base and for an `env:` in a container."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from cuda_matrix.catalog import libraries
from cuda_matrix.engines.build.archive import Archive, Member, text_file, tree
from cuda_matrix.model.environment import HostFiles
from cuda_matrix.model.host import DRIVER_FILES
from cuda_matrix.support.redaction import SECRET_FILES
from cuda_matrix.system.loader import loader_cache, needed_by

PROGRAMS = (
    *("sh", "bash", "env", "cat", "cp", "echo", "grep", "head", "id", "ln", "ls", "mkdir", "mv"),
    *("rm", "sed", "sleep", "tail", "test", "touch", "true", "false", "uname"),
)
# What the manylinux policy lets a wheel expect of the system, less the graphics libraries.
LIBRARIES = (
    *("libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1", "libutil.so.1", "libnsl.so.1"),
    *("libresolv.so.2", "libnss_files.so.2", "libcrypt.so.1", "libmvec.so.1", "libanl.so.1"),
    *("libstdc++.so.6", "libgcc_s.so.1", "libz.so.1", "libgomp.so.1", "libatomic.so.1"),
)
# Where the system's libraries and the loader's knowledge of them are.
SYSTEM = ("/usr", "/lib", "/lib64", "/bin", "/sbin", "/etc/ld.so.cache", "/etc/alternatives")
# conda's records name each package's URL, with any token.
PACKAGE_FOLDERS = ("site-packages", "dist-packages")
NOT_COPIED = (".git", "conda-meta", *SECRET_FILES)


def base() -> Archive:
    """A shell, a few tools, the C and C++ runtimes and zlib."""
    cached = loader_cache()
    programs = [path for name in PROGRAMS if (path := shutil.which(name, path="/usr/bin:/bin"))]
    programs += ["/bin/sh", *filter(os.path.exists, ["/bin/bash", "/sbin/ldconfig"])]
    members = list(with_libraries([*programs, *(cached[n] for n in LIBRARIES if n in cached)]))
    for locale in Path("/usr/lib/locale").glob("C.*"):
        members += tree(locale, str(locale))
    members += [
        Member("/tmp", mode=0o1777),
        text_file("/etc/passwd", "root:x:0:0:root:/:/bin/sh\n"),
        text_file("/etc/group", "root:x:0:\n"),
    ]
    return Archive(members)


def mounts(files: HostFiles) -> list[Path]:
    """What to mount, each at its own path, for an `env:` to see what it sees on the host."""
    wanted = [
        *(Path(path) for path in SYSTEM if os.path.exists(path) and not os.path.islink(path)),
        *files.paths,
        *(Path(path).parent for path in [*_nvidia_libraries(), *needed_by(files.binaries)]),
        # An interpreter can be a chain of links through folders that nothing else names.
        *(Path(member.name).parent for member in _way_to(files.binaries[0]) if member.link),
    ]
    chosen: list[Path] = []
    for path in sorted({*wanted, *(path.resolve() for path in wanted)} - {Path("/")}):
        # /lib may be a link into /usr, which the base has too.
        through_link = os.path.islink(path.anchor + path.parts[1]) and f"/{path.parts[1]}" in SYSTEM
        if not through_link and not any(path.is_relative_to(other) for other in chosen):
            chosen.append(path)
    return chosen


def copy_of(files: HostFiles) -> Archive:
    """The same for a daemon that cannot see our paths: of the system, only what is linked to."""
    members = list(with_libraries([*files.binaries, *_nvidia_libraries()]))
    for path in files.paths:
        if str(path) not in (*SYSTEM, "/", "/usr/local"):
            real = path.resolve()
            members += [*_way_to(path), *tree(real, str(real), _not_copied(real))]
    if os.path.exists("/etc/ld.so.cache"):
        members += tree("/etc/ld.so.cache", "/etc/ld.so.cache")
    # The driver must be that of the machine which runs the image.
    return Archive(m for m in members if not DRIVER_FILES.match(os.path.basename(m.name)))


def _not_copied(folder: Path) -> list[str]:
    """Packages that are imported come by their own path. The others can be all of a conda."""
    is_packages = any(name in folder.parts for name in PACKAGE_FOLDERS)
    is_conda = (folder / "conda-meta").is_dir()
    return [*NOT_COPIED, *PACKAGE_FOLDERS * (not is_packages), *("envs", "pkgs") * is_conda]


def _nvidia_libraries() -> list[str]:
    return [path for name, path in loader_cache().items() if libraries.family_of_file(name)]


def with_libraries(binaries: Sequence[str | Path]) -> Iterator[Member]:
    paths = [*map(str, binaries), *needed_by(binaries)]
    for name in paths:
        yield from _way_to(name)
    # With no loader cache, only the C library's own folder is sure to be searched.
    home = next((Path(p).parent.resolve() for p in paths if p.endswith("/libc.so.6")), None)
    for path in map(Path, paths):
        if home and path.name in LIBRARIES and path.parent.resolve() != home:
            yield Member(str(home / path.name), link=str(path.resolve()))


def _way_to(path: str | Path) -> Iterator[Member]:
    """Each link that is passed on the way to `path`, and the file at its end."""
    here, ahead = Path("/"), list(Path(path).parts[1:])
    while ahead:
        step = here.parent if ahead[0] == ".." else here / ahead[0]
        del ahead[0]
        if step.is_symlink():
            target = os.readlink(step)
            yield Member(str(step), link=target)
            ahead[:0] = [part for part in Path(target).parts if part != "/"]
            step = Path("/") if os.path.isabs(target) else here
        here = step
    if here.is_file():
        yield from tree(here, str(here))
