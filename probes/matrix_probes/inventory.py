"""Which CUDA libraries a process has really loaded, and the version that each reports."""

import ctypes
import glob
import os
import re
from typing import List, Optional, Set

from matrix_probes.protocol import Json

# These take 0, 1 or 2 for major, minor and patch, and need neither a handle nor a driver.
PROPERTY_CALLS = {
    "cublas": "cublasGetProperty",
    "cublasLt": "cublasLtGetProperty",
    "cufft": "cufftGetProperty",
    "curand": "curandGetProperty",
    "cusolver": "cusolverGetProperty",
    "cusparse": "cusparseGetProperty",
}


class Inventory:
    def __init__(self, pattern: str) -> None:
        self.pattern = re.compile(pattern)
        self.seen: Set[str] = set()
        self.pending: List[Json] = []

    def news(self) -> List[Json]:
        """The libraries that have appeared since the last call."""
        # Asking a library for its version can load another of its family, hence twice.
        for _ in range(2):
            for path in mapped_files():
                self.add(path)
        news, self.pending = self.pending, []
        return news

    def add(self, path: str) -> None:
        match = self.pattern.match(os.path.basename(path))
        if match and path not in self.seen:
            self.seen.add(path)
            name = match.group("name")
            self.pending.append({"library": name, "version": version_of(name, path), "path": path})

    def add_static(self, name: str, version: str, path: str) -> None:
        """A library that is linked into the framework's own file at `path`."""
        self.pending.append({"library": name, "version": version, "path": path, "static": True})

    def has(self, name: str) -> bool:
        return any(os.path.basename(path).startswith("lib" + name) for path in mapped_files())


def mapped_files() -> List[str]:
    with open("/proc/self/maps", errors="replace") as maps:
        rows = (line.rstrip("\n").split(None, 5) for line in maps if ".so" in line)
        return sorted({row[5].replace(" (deleted)", "") for row in rows if len(row) == 6})


def version_of(name: str, path: str) -> Optional[str]:
    """The library's own answer where it can give one, else the version of its file or its wheel."""
    try:
        asked = _ask(name, path)
    except (OSError, AttributeError):
        asked = None
    # Every CUDA 11 runtime has the soname 11.0.
    in_name = re.search(r"\.so\.(?!11\.0$)(\d+(?:\.\d+)+)$", os.path.realpath(path))
    return asked or (in_name.group(1) if in_name else _wheel_version(path))


def _wheel_version(path: str) -> Optional[str]:
    site, found, inside = os.path.realpath(path).rpartition("/nvidia/")
    for record in glob.glob(glob.escape(site) + "/nvidia_*.dist-info/RECORD") if found else ():
        with open(record, errors="replace") as lines:
            if any(line.startswith(f"nvidia/{inside},") for line in lines):
                return os.path.dirname(record)[: -len(".dist-info")].rpartition("-")[2]
    return None


def _ask(name: str, path: str) -> Optional[str]:
    major, minor = ctypes.c_int(), ctypes.c_int()
    if name in PROPERTY_CALLS:
        call = getattr(ctypes.CDLL(path), PROPERTY_CALLS[name])
        parts = [major.value for part in range(3) if call(part, ctypes.byref(major)) == 0]
        return ".".join(map(str, parts))
    if name == "cudart":
        ctypes.CDLL(path).cudaRuntimeGetVersion(ctypes.byref(major))
        return cuda_version(major.value) if major.value else None
    if name == "nccl":
        ctypes.CDLL(path).ncclGetVersion(ctypes.byref(major))
        # 2.8.4 is 2804, but 2.9.6 is 20906.
        first, rest = divmod(major.value, 10000 if major.value >= 20000 else 1000)
        return f"{first}.{rest // 100}.{rest % 100}"
    if name == "cudnn":
        return cudnn_version(ctypes.CDLL(path).cudnnGetVersion())
    if name in ("nvrtc", "nvJitLink"):
        getattr(ctypes.CDLL(path), name + "Version")(ctypes.byref(major), ctypes.byref(minor))
        return f"{major.value}.{minor.value}"
    return None


def cuda_version(number: int) -> str:
    return f"{number // 1000}.{number % 1000 // 10}"


def cudnn_version(number: int) -> str:
    # 8.9.7 is 8907, but 9.1.0 is 90100.
    major, rest = divmod(number, 10000 if number >= 90000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"
