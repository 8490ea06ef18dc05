"""Deterministic tar streams: the same files give the same bytes, on any day and for any user."""

import hashlib
import json
import os
import stat
import tarfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from cuda_matrix.support.hashing import digest

BLOCK = tarfile.BLOCKSIZE
CHUNK_BYTES = 4 << 20
END = bytes(2 * BLOCK)
# 2020-01-01. Not 0, which some tools take for "no time" and zip files cannot hold.
TIME = 1_577_836_800


@dataclass(frozen=True)
class Member:
    """A folder, unless it has a `source` or `data` (a file) or a `link` (a symbolic link)."""

    name: str
    source: str | None = None
    data: bytes | None = None
    link: str | None = None
    size: int = 0
    mode: int = 0o755

    def header(self) -> bytes:
        info = tarfile.TarInfo(self.name.lstrip("/"))
        info.size, info.mode, info.mtime = self.size, self.mode, TIME
        if self.link is not None:
            info.type, info.linkname = tarfile.SYMTYPE, self.link
        elif self.source is None and self.data is None:
            info.type = tarfile.DIRTYPE
        return info.tobuf(tarfile.GNU_FORMAT)


def text_file(name: str, text: str) -> Member:
    return Member(name, data=text.encode(), size=len(text.encode()), mode=0o644)


def tree(source: str | Path, name: str, skip: Iterable[str] = ()) -> Iterator[Member]:
    """`source` and all that it holds, readable by everyone, under `name`."""
    status = os.lstat(source)
    if stat.S_ISLNK(status.st_mode):
        yield Member(name, link=os.readlink(source))
    elif stat.S_ISREG(status.st_mode):
        mode = 0o755 if status.st_mode & stat.S_IXUSR else 0o644
        yield Member(name, source=str(source), size=status.st_size, mode=mode)
    elif stat.S_ISDIR(status.st_mode):
        yield Member(name)
        for child in sorted(set(os.listdir(source)) - set(skip)):
            yield from tree(os.path.join(source, child), f"{name}/{child}", skip)


class Archive:
    def __init__(self, members: Iterable[Member]) -> None:
        by_name = {member.name.strip("/"): member for member in members}
        for name in list(by_name):
            for parent in map(str, PurePosixPath(name).parents):
                if parent in by_name or parent == ".":
                    break
                by_name[parent] = Member(parent)
        self.members = [member for name, member in sorted(by_name.items()) if name]

    def size(self) -> int:
        return sum(len(m.header()) + m.size + -m.size % BLOCK for m in self.members) + len(END)

    def content_key(self) -> str:
        """A name for a small archive, from its bytes."""
        content = hashlib.sha256()
        for chunk in self.stream():
            content.update(chunk)
        return digest(content.hexdigest())

    def stamp(self) -> str:
        """A name for a large one, from its files' sizes and times."""
        return digest([(m, m.source and os.stat(m.source).st_mtime_ns) for m in self.members])

    def stream(self) -> Iterator[bytes]:
        """In large pieces: each becomes an HTTP chunk, and most files are tiny."""
        buffer = bytearray()
        for member in self.members:
            for piece in _pieces(member):
                if len(piece) < CHUNK_BYTES or buffer:
                    buffer += piece
                else:
                    yield piece
                if len(buffer) >= CHUNK_BYTES:
                    yield bytes(buffer)
                    buffer.clear()
        yield bytes(buffer) + END


def _pieces(member: Member) -> Iterator[bytes]:
    yield member.header()
    if member.source is not None:
        with open(member.source, "rb") as file:
            left = member.size
            while left:
                piece = file.read(min(left, CHUNK_BYTES))
                if not piece:
                    raise OSError(f"{member.source} changed while it was being read")
                left -= len(piece)
                yield piece
    yield (member.data or b"") + bytes(-member.size % BLOCK)


def image(
    layer: Archive, parent: dict[str, Any], tag: str, sent: Callable[[int], None]
) -> Iterator[bytes]:
    """An image of one more layer than `parent`, for `docker load`.

    `parent` is an image configuration. Its layers are named and not sent, since the daemon has
    them. The configuration comes last, because it needs the new layer's digest.
    """
    size, content = layer.size(), hashlib.sha256()
    yield Member("layer.tar", data=b"", size=size, mode=0o644).header()
    for chunk in layer.stream():
        content.update(chunk)
        sent(len(chunk))
        yield chunk
    below = parent["rootfs"]["diff_ids"]
    layers = [*below, f"sha256:{content.hexdigest()}"]
    configuration = parent | {
        "created": "2020-01-01T00:00:00Z",
        "rootfs": {"type": "layers", "diff_ids": layers},
        "history": [{"created": "2020-01-01T00:00:00Z"}] * len(layers),
    }
    manifest = {
        "Config": "config.json",
        "RepoTags": [tag],
        "Layers": [*(f"parent-{index}.tar" for index in range(len(below))), "layer.tar"],
    }
    yield from Archive(
        [
            text_file("config.json", json.dumps(configuration, sort_keys=True)),
            text_file("manifest.json", json.dumps([manifest])),
        ]
    ).stream()
