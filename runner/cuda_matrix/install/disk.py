"""How much disk a run needs, and whether it is there."""

import os
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from cuda_matrix.model.engine import Copies
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import DISK_ADVICE, InfrastructureError
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.text import size

# What a package takes unpacked and compiled, for each byte of its download.
UNPACKED = 2


def chain(keys: Sequence[str]) -> str:
    """Names the last of these layers on top of the others, which is what an engine can share."""
    return digest(list(keys))[:12]


def shortage(stacks: Iterable[dict[str, int]], cache: Cache, copies: Copies | None) -> str | None:
    """A warning, if they will not fit. A stack is each layer's key and download, bottom first."""
    in_cache: dict[str, int] = {}
    in_images: dict[str, int] = {}
    largest = 0
    for stack in stacks:
        in_cache |= {key: count for key, count in stack.items() if not cache.has("layers", key)}
        chains = {chain(list(stack)[: n + 1]): count for n, count in enumerate(stack.values())}
        new = {name: count for name, count in chains.items() if copies and name not in copies.held}
        in_images, largest = in_images | new, max(largest, sum(new.values()))
    needs = {_existing(cache.root): UNPACKED * sum(in_cache.values())}
    if copies:
        folder = _existing(copies.folder)
        folder = next((other for other in needs if _device(other) == _device(folder)), folder)
        images = largest if copies.one_at_a_time else sum(in_images.values())
        needs[folder] = needs.get(folder, 0) + UNPACKED * images
    lacks = [
        f"about {size(need)} on the disk of {folder}, which has {size(free)} free"
        for folder, need in needs.items()
        if need > (free := shutil.disk_usage(folder).free)
    ]
    if not lacks:
        return None
    ways = ["--link, which copies nothing into images"] * bool(in_images)
    if in_images and copies and not copies.one_at_a_time:
        ways.append("--drop-images, which removes each image once it is probed")
    ways += ["`matrix clean`", "MATRIX_CACHE_DIR on another disk"]
    return (
        f"this run needs {', and '.join(lacks)}. Cells that do not fit will be errors. "
        f"The ways out: {'; '.join(ways)}."
    )


def require(folder: Path, count: int, what: str) -> None:
    """Stops one cell, before it fills a disk that others use too."""
    free = shutil.disk_usage(_existing(folder)).free
    if count > free:
        reason = f"{what} needs {size(count)} in {folder}, which has {size(free)} free."
        raise InfrastructureError(Cause.DISK, reason, DISK_ADVICE)


def _existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if os.path.isdir(path))


def _device(folder: Path) -> int:
    return folder.stat().st_dev
