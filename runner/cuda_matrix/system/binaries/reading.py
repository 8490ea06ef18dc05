"""Reads one file, whichever of the formats it has."""

import io
import stat
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from cuda_matrix.system.binaries import elf, fatbin
from cuda_matrix.system.binaries.model import Binary, Damaged, OtherFormat, Unit, Unreadable

ARCHIVE = b"!<arch>\n"
MEMBER_HEADER = 60
MAGICS = (elf.MAGIC, fatbin.MAGIC, ARCHIVE)
WINDOWS = b"MZ"
OTHERS = {
    (WINDOWS,): "is a Windows binary, and only Linux ones can be read",
    (
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
    ): "is a macOS binary, and only Linux ones can be read",
    (b"!<thin>\n",): "is a thin archive; inspect the objects that it names",
    (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "is compressed; unpack it first",
    (b"version https://git-lfs",): "is a Git LFS pointer; fetch the file with `git lfs pull`",
    (b"#!",): "is a script, not a binary",
}
LONGEST_MAGIC = 32


def read(path: Path, name: str | None = None) -> Binary:
    """Raises Unreadable."""
    with opened(path) as stream:
        return from_stream(stream, name or str(path))


def opened(path: Path) -> BinaryIO:
    try:
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise OtherFormat("is not a regular file")
        return path.open("rb")
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from error


def from_stream(stream: BinaryIO, name: str) -> Binary:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    head = stream.read(LONGEST_MAGIC)
    if head.startswith(elf.MAGIC):
        return elf.binary(stream, name)
    if head.startswith(fatbin.MAGIC):
        return Binary(name, Counter(fatbin.units(stream, 0, size)))
    if head.startswith(ARCHIVE):
        units: Counter[Unit] = Counter()
        for member in _members(stream, size):
            if member.startswith((elf.MAGIC, fatbin.MAGIC)):
                units.update(from_stream(io.BytesIO(member), name).units)
        return Binary(name, units)
    unknown = "is not a library, executable, object or wheel" if head else "is empty"
    raise OtherFormat(next((why for m, why in OTHERS.items() if head.startswith(m)), unknown))


def _members(stream: BinaryIO, size: int) -> Iterator[bytes]:
    position = len(ARCHIVE)
    while position < size:
        stream.seek(position)
        header = stream.read(MEMBER_HEADER)
        length = header[48:58].strip()
        if header[58:] != b"`\n" or not length.isdigit():
            raise Damaged(f"there is no archive member at byte {position}, where one should start")
        if position + MEMBER_HEADER + int(length) > size:
            raise Damaged(f"the archive member at byte {position} is cut short")
        yield stream.read(int(length))
        position += MEMBER_HEADER + int(length) + int(length) % 2
