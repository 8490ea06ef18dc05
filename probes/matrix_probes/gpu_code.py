"""The GPU code in a shared library, by the headers of its fat binaries. The runner judges it."""

import collections
import mmap
import struct
from typing import Dict, Iterator, Optional, Tuple

from matrix_probes.protocol import Json

MAGIC = bytes.fromhex("50ed55ba")
SUFFIXES = {0x100000: "a", 0x200000: "f"}
PTX, CUBIN = 1, 2


def read(path: str) -> Optional[Json]:
    """None if it has no GPU code, or is no library that can be read."""
    try:
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            sections = _sections(data)
            units = collections.Counter(_units(data, *sections[b".nv_fatbin"]))
            needs_torch = data.find(b"libc10", *sections[b".dynstr"]) >= 0
    except (OSError, ValueError, LookupError, struct.error):
        return None
    return {"units": list(units.items()), "needs_torch": needs_torch} if units else None


def _sections(data: mmap.mmap) -> Dict[bytes, Tuple[int, int]]:
    """Where each begins and ends, in 64-bit ELF."""
    magic, table, size, count, of_names = struct.unpack_from("<5s35xQ10xHHH", data)
    indexes = range(count if magic == b"\x7fELF\x02" else 0)
    headers = [struct.unpack_from("<I20xQQ", data, table + index * size) for index in indexes]
    _, start, length = headers[of_names]
    names = data[start : start + length]
    return {names[at : names.index(0, at)]: (first, first + n) for at, first, n in headers}


def _units(data: mmap.mmap, position: int, end: int) -> Iterator[Tuple[object, ...]]:
    """Each fat binary's targets: the architecture, its suffix and, for PTX, its version."""
    while data.find(MAGIC, position, end) >= 0:
        position = data.find(MAGIC, position, end)
        header, size = struct.unpack_from("<6xHQ", data, position)
        position, last = position + max(header, 1), position + header + size
        targets = set()
        while position < last:
            fields = struct.unpack_from("<H2xIQ8xHHI8xQ", data, position)
            kind, header, payload, minor, major, architecture, flags = fields
            suffix = "".join(letter for bit, letter in SUFFIXES.items() if flags & bit)
            if kind in (PTX, CUBIN):
                targets.add((architecture, suffix, (major, minor) if kind == PTX else ()))
            position += max(header + payload, 1)
        if targets:
            yield tuple(sorted(targets))
