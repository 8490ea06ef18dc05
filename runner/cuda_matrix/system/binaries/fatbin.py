"""The headers of NVIDIA's fat binaries. They are never compressed, so no payload is read.

NVIDIA does not publish the layout. This follows what nvcc writes, and ZLUDA's description of it.
"""

import struct
from collections.abc import Iterator
from typing import BinaryIO

from cuda_matrix.system.binaries.model import Damaged, Target, Unit

MAGIC = bytes.fromhex("50ed55ba")
# magic, version, size of this header, size of the entries
CONTAINER = struct.Struct("<4sHHQ")
# kind, size of this header, size of the payload, minor and major version, architecture, flags
ENTRY = struct.Struct("<H2xIQ8xHHI8xQ")
PTX, CUBIN = 1, 2
SUFFIXES = {0x100000: "a", 0x200000: "f"}
ARCHITECTURES = range(10, 1000)
PADDING_AT_A_TIME = 4096


def units(stream: BinaryIO, start: int, size: int) -> Iterator[Unit]:
    """The fat binaries that lie one after another in this part of the stream."""
    position, end = start, start + size
    while (position := _past_padding(stream, position, end)) < end:
        magic, _, header, entries = CONTAINER.unpack(_read(stream, position, CONTAINER.size, end))
        if magic != MAGIC or header < CONTAINER.size:
            raise Damaged(f"there is no fat binary at byte {position}, where one should start")
        if position + header + entries > end:
            raise Damaged(f"the fat binary at byte {position} runs past the end of its section")
        if unit := frozenset(_targets(stream, position + header, position + header + entries)):
            yield unit
        position += header + entries


def _targets(stream: BinaryIO, position: int, end: int) -> Iterator[Target]:
    while position < end:
        fields = ENTRY.unpack(_read(stream, position, ENTRY.size, end))
        kind, header, payload, minor, major, architecture, flags = fields
        if header < ENTRY.size or position + header + payload > end:
            raise Damaged(f"the GPU code at byte {position} has an impossible size")
        # Other kinds, such as the input for link-time optimisation, cannot be run as they are.
        if kind in (PTX, CUBIN):
            if architecture not in ARCHITECTURES:
                raise Damaged(f"the GPU code at byte {position} is for no known architecture")
            suffix = next((letter for bit, letter in SUFFIXES.items() if flags & bit), "")
            yield Target(architecture, suffix, (major, minor) if kind == PTX else ())
        position += header + payload


def _past_padding(stream: BinaryIO, position: int, end: int) -> int:
    """The linker aligns each fat binary with zeros."""
    count = CONTAINER.size
    while position < end:
        chunk = _read(stream, position, min(count, end - position), end)
        if rest := chunk.lstrip(b"\0"):
            return position + len(chunk) - len(rest)
        position, count = position + len(chunk), PADDING_AT_A_TIME
    return end


def _read(stream: BinaryIO, position: int, count: int, end: int) -> bytes:
    stream.seek(position)
    data = stream.read(count)
    if len(data) < count or position + count > end:
        raise Damaged(f"a fat binary's header at byte {position} is cut short")
    return data
