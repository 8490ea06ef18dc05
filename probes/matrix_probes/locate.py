"""Finds the files that the native probes load: the ones that the cell's framework would use."""

import contextlib
import glob
import os
import re
import subprocess
import sys
from typing import Iterator, List, Optional

from matrix_probes.protocol import Json


def find(name: str, settings: Json, beside: Optional[str] = None) -> Optional[str]:
    """The path of `lib<name>`, or None. `beside` is a library whose CUDA major it should share."""
    major = _major(beside) if beside else settings.get("cuda_major")
    fallback = None
    for folder in _folders(settings):
        for path in _copies(name, folder):
            # cuDNN's numbers are its own.
            if major is None or name == "cudnn" or _major(path) == major:
                return path
            fallback = fallback or path
    return fallback


def sibling(name: str, of: str) -> Optional[str]:
    """The `lib<name>` that was installed with the library at `of`, and never another CUDA's."""
    folder = os.path.dirname(of)
    wheels, wheel = os.path.split(os.path.dirname(folder))
    folders = [folder]
    # From CUDA 13 on, the toolkit's wheels share one folder, and only NCCL has its own.
    if os.path.basename(wheels) == "nvidia" and (name == "nccl" or wheel == "cublas"):
        folders.append(os.path.join(wheels, name.lower(), "lib"))
    return next((path for place in folders for path in _copies(name, place)), None)


def _copies(name: str, folder: str) -> List[str]:
    pattern = re.compile(rf"lib{name}(-[0-9a-f]{{8}})?\.so(\.\d+)*$")
    # The shortest name with a version is the soname; a bare `.so` may be a linker's stub.
    names = sorted(filter(pattern.match, _list(folder)), key=lambda n: (n[-1] == "o", len(n)))
    return [path for path in (os.path.join(folder, name) for name in names) if os.path.exists(path)]


def _major(path: str) -> Optional[int]:
    match = re.search(r"\.so\.(\d+)", os.path.basename(os.path.realpath(path)))
    return int(match.group(1)) if match else None


def _folders(settings: Json) -> Iterator[str]:
    yield from settings["library_folders"]
    if not settings["search_system"]:
        return
    for site in settings["site_folders"] or sys.path:
        for pattern in [*settings["bundled_folders"], "nvidia/*/lib"]:
            yield from sorted(glob.glob(os.path.join(glob.escape(site), pattern)), reverse=True)
    yield os.path.join(sys.prefix, "lib")
    yield from filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    yield from _loader_cache_folders()
    homes = [os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), "/usr/local/cuda"]
    yield from (os.path.join(home, "lib64") for home in homes if home)
    yield from ("/usr/lib/" + os.uname().machine + "-linux-gnu", "/usr/lib64")


def _loader_cache_folders() -> List[str]:
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        listing = subprocess.check_output(["/sbin/ldconfig", "-p"], stderr=subprocess.DEVNULL)
        return re.findall(r"=> (/.*)/lib(?:cu|nvrtc)", listing.decode(errors="replace"))
    return []


def _list(folder: str) -> List[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
