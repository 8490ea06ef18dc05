"""Reads every binary in a folder or a wheel. A damaged one does not hide the others."""

import lzma
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from cuda_matrix.system.binaries import elf, reading
from cuda_matrix.system.binaries.model import Binary, Damaged, OtherFormat, Unreadable

ZIP = b"PK"
# Opening each of an environment's tens of thousands of sources would take most of the time.
NO_BINARIES = (".py", ".pyc", ".pyi", ".h", ".hpp", ".cuh", ".inc", ".txt", ".json", ".html")
ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OverflowError),
    *(NotImplementedError, RuntimeError),
)


@dataclass
class Survey:
    binaries: list[Binary] = field(default_factory=list)
    # Why each file that should be a binary could not be read, by path.
    unreadable: dict[str, Unreadable] = field(default_factory=dict)
    # Every name that a binary goes by, with the path under which it was read.
    names: dict[str, list[str]] = field(default_factory=dict)
    # By path, the symbols of the binaries that are not on this disk.
    imports: dict[str, set[elf.Import]] = field(default_factory=dict)
    exports: dict[str, set[tuple[str, str | None]]] = field(default_factory=dict)


def of(path: Path) -> Survey:
    """Raises Unreadable if `path` itself is."""
    if path.is_dir():
        return of_files(files_in(path))
    with reading.opened(path) as stream:
        is_zip = stream.read(len(ZIP)) == ZIP
    return _of_wheel(path) if is_zip else Survey([reading.read(path)])


def files_in(folder: Path) -> Iterator[Path]:
    """Links to folders are followed only where they lead out of it, and then once."""

    def refuse(error: OSError) -> None:
        raise Unreadable(f"cannot be read: {error.strerror}: {error.filename}")

    roots = [folder.resolve()]
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        for name in sorted(folders):
            if os.path.islink(os.path.join(parent, name)):
                real = Path(parent, name).resolve()
                if any(real.is_relative_to(root) or root.is_relative_to(real) for root in roots):
                    folders.remove(name)
                else:
                    roots.append(real)
        folders.sort()
        yield from (Path(parent, name) for name in sorted(names) if not name.endswith(NO_BINARIES))


def of_files(paths: Iterable[Path]) -> Survey:
    """A file with several names is read once, under one that is no link if it has such."""
    alike: dict[Path, list[Path]] = {}
    for path in paths:
        if os.path.isfile(path):
            alike.setdefault(path.resolve(), []).append(path)
    survey = Survey()
    for group in alike.values():
        path = min(group, key=Path.is_symlink)
        try:
            survey.binaries.append(reading.read(path))
        except OtherFormat:
            if problem := _should_be_a_library(path):
                survey.unreadable[str(path)] = problem
        except Unreadable as error:
            survey.unreadable[str(path)] = error
        else:
            for name in {other.name for other in group}:
                survey.names.setdefault(name, []).append(str(path))
    return survey


def _should_be_a_library(path: Path) -> Damaged | None:
    """An interrupted copy leaves an empty file or zeros. A bare `.so` may be a linker's script."""
    if re.fullmatch(r"lib.*\.so(\.\d+)+", path.name):
        with reading.opened(path) as stream:
            if not any(stream.read(reading.LONGEST_MAGIC)):
                return Damaged("it is empty, or starts with zeros")
    return None


def _of_wheel(path: Path) -> Survey:
    survey = Survey()
    try:
        with zipfile.ZipFile(path) as wheel:
            members = [m for m in wheel.infolist() if not m.filename.endswith(NO_BINARIES)]
            for member in sorted(members, key=lambda member: member.filename):
                _add_member(survey, wheel, member)
    except ZIP_ERRORS as error:
        raise Damaged(f"it cannot be unzipped, or was cut short ({error})") from error
    except OSError as error:
        raise Unreadable(f"cannot be unpacked: {error.strerror or error}") from error
    names = [member.filename for member in members]
    if not survey.binaries and not survey.unreadable:
        for endings, system in (((".dll", ".pyd"), "Windows"), ((".dylib", "darwin.so"), "macOS")):
            if any(name.endswith(endings) for name in names):
                raise OtherFormat(f"is for {system}, and only Linux binaries can be read")
        if any(name.endswith(".tar.zst") for name in names):
            raise OtherFormat("is a conda package; unpack or install it first")
    return survey


def _add_member(survey: Survey, wheel: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
    with wheel.open(member) as packed:
        head = packed.read(reading.LONGEST_MAGIC)
        if not head.startswith(reading.MAGICS):
            return
        if member.file_size > shutil.disk_usage(tempfile.gettempdir()).free:
            raise Unreadable(f"holds {member.filename}, for which TMPDIR has no room")
        # A section table comes last and points back, and a zip stream cannot go back cheaply.
        with tempfile.TemporaryFile() as copy:
            copy.write(head)
            shutil.copyfileobj(packed, copy, 1 << 20)
            try:
                survey.binaries.append(reading.from_stream(copy, member.filename))
            except Damaged as error:
                survey.unreadable[member.filename] = error
            except OtherFormat:
                return
