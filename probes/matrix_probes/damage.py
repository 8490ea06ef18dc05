"""Finds the libraries of GPU distributions that are gone or cut short."""

import os
import re
import struct
from typing import Iterator

from matrix_probes import interpreter
from matrix_probes.protocol import Json

# From its ELF header: where the table of sections lies, which is at the end, and its size.
HEADER = struct.Struct("<40xQ10xHH")


def find(pattern: str) -> Iterator[Json]:
    """`pattern` matches the distributions to look at. NVIDIA's come first."""
    installed = interpreter.distributions()
    for name in sorted(installed, key=lambda name: not name.startswith("nvidia-")):
        folder, version = installed[name]["path"], installed[name]["version"]
        for file in interpreter.files(folder) if re.fullmatch(pattern, name) else ():
            path = os.path.join(os.path.dirname(folder), file)
            is_gone = not os.access(path, os.R_OK)
            if re.search(r"\.(so(\.\d+)*|bc)$", file) and (is_gone or _is_cut(path)):
                yield {"path": path, "distribution": name, "version": version, "is_gone": is_gone}


def _is_cut(path: str) -> bool:
    with open(path, "rb") as file:
        head = file.read(HEADER.size)
    if len(head) < HEADER.size or not head.startswith(b"\x7fELF"):
        # A linker's script may be short. Nothing else that is not ELF is ours to judge.
        return b"\x7fELF".startswith(head[:4])
    table, size, count = HEADER.unpack(head)
    return bool(os.path.getsize(path) < table + size * count)
