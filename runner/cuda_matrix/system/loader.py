"""Where this machine's loader finds a library."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path


def loader_cache() -> dict[str, str]:
    """The path of each 64-bit library that the loader knows, by soname."""
    listing = _output([shutil.which("ldconfig") or "/sbin/ldconfig", "-p"])
    return dict(reversed(re.findall(r"(\S+) \([^)]*64[^)]*\) => (\S+)", listing)))


def needed_by(binaries: Iterable[str | Path]) -> list[str]:
    listing = _output(["ldd", *map(str, binaries)])
    return sorted(set(re.findall(r"(?:=> |^\s+)(/.+?) \(0x", listing, re.MULTILINE)))


def _output(command: list[str]) -> str:
    with contextlib.suppress(OSError):
        variables = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"}
        return subprocess.run(command, capture_output=True, text=True, env=variables).stdout
    return ""
