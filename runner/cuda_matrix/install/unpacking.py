"""Reads one locked file without installing its cell, and remembers what it holds."""

import re
import shutil
import tarfile
import urllib.request
from pathlib import Path

import msgspec

from cuda_matrix.catalog import contents, packages
from cuda_matrix.catalog.contents import Contents
from cuda_matrix.install import disk
from cuda_matrix.install.layers import Installer, located
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.environment import CONTAINER_PREFIX
from cuda_matrix.model.lock import CondaPackage, Lock, Wheel, identity
from cuda_matrix.resolve.query import NoSolution, Query
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.resolve.uv import Destination
from cuda_matrix.support import trees, versions
from cuda_matrix.support.hashing import digest
from cuda_matrix.system.binaries import distribution

# Part of the key of what is remembered. Raise it when the same file would be read otherwise.
READER = 1
FILE = "contents.json"
# The source of such a package may be only a script that fetches its binaries.
NAMED_FOR_CUDA = re.compile(r"nvidia|cuda|gpu|-cu\d+")
FETCH_SECONDS = 60


def contents_of(
    package: Wheel | CondaPackage, cell: Cell, lock: Lock, installer: Installer
) -> Contents:
    """From the catalogue, else from the cache, else from the file. Raises Unreadable."""
    if catalogued := contents.find(package.name, package.sha256):
        return catalogued
    if local := next((n.path for n in cell.requirements if n.name == package.name), None):
        if local.suffix != ".whl":
            has_code = local.is_file() or any(map(distribution.is_gpu_source, trees.files(local)))
            return Contents(package.name, "", is_source=has_code)
        package = Wheel(package.name, "0", package.layer, "", None, None, local.as_uri())
    source = located(package, cell) if isinstance(package, Wheel) else package

    def fill(draft: Path) -> None:
        title = f"{package.name} {package.version}"
        disk.require(draft, package.size or 0, title)
        with installer.progress.task("fetch", f"Reading {title}"):
            target = Destination.bare(draft / "files", lock.torch_index, cell.places)
            found = read(source, versions.minor(lock.python), target, installer.sources)
        (draft / FILE).write_bytes(msgspec.json.encode(found))

    key = digest(READER, identity(package), local and trees.content(local))
    return msgspec.json.decode(
        (installer.cache.entry("contents", key, fill) / FILE).read_bytes(), type=Contents
    )


def read(
    package: Wheel | CondaPackage, python: str, target: Destination, sources: Sources
) -> Contents:
    """`target` is only borrowed."""
    try:
        if isinstance(package, CondaPackage):
            sources.conda.install([package], target.prefix, CONTAINER_PREFIX, lambda _: None)
        elif not sources.uv.unpack(package, python, target):
            is_plain = _is_plain_source(package, python, target, sources)
            return Contents(package.name, package.version, is_source=not is_plain)
        return distribution.in_folder(package.name, package.version, target.prefix)
    finally:
        shutil.rmtree(target.prefix, ignore_errors=True)


def _is_plain_source(wheel: Wheel, python: str, target: Destination, sources: Sources) -> bool:
    """Whether it was seen to hold no GPU code. Nothing in it is built."""
    is_known = wheel.name in contents.names() or packages.installed_as(wheel.name)
    if is_known or wheel.url or NAMED_FOR_CUDA.search(wheel.name):
        return False
    pinned = (f"{wheel.name}=={wheel.version}",)
    query = Query(pinned, python, dependencies=False, wheels_only=(), places=target.places)
    try:
        url = sources.uv.compile(query)[wheel.name].source_url or ""
        with (
            urllib.request.urlopen(url, timeout=FETCH_SECONDS) as response,
            tarfile.open(fileobj=response, mode="r|*") as archive,
        ):
            return not any(distribution.is_gpu_source(member.name) for member in archive)
    except (NoSolution, OSError, ValueError, tarfile.TarError):
        return False
