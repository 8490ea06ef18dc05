"""Builds packages from their source, each against the cell that it is for."""

import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from cuda_matrix.catalog import frameworks
from cuda_matrix.install.layers import Installer, finish, located
from cuda_matrix.install.links import prefix_of
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.errors import IncompatibleError, InfrastructureError
from cuda_matrix.model.lock import BUILT, Lock, Wheel
from cuda_matrix.resolve.uv import Destination
from cuda_matrix.support import trees, versions
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.redaction import scrub
from cuda_matrix.support.text import shorten

# With no GPU to build for. Every nvcc that the channels have knows it.
ANY_CAPABILITY = "8.0"
COMPLAINT = re.compile(r"(?m)^.*(\berror\b ?:|\w+Error:|FAILED|\berror\[).*")


def contents(cell: Cell) -> dict[str, str]:
    """A digest of each local package, as it is now."""
    return {need.name: trees.content(need.path) for need in cell.requirements if need.path}


def added(
    environment: Environment, cell: Cell, lock: Lock, local: Mapping[str, str], installer: Installer
) -> Environment:
    """`local` are the cell's `contents`."""
    wheels = [located(wheel, cell) for wheel in lock.wheels if wheel.layer == BUILT]
    if not wheels:
        return environment
    settings = (_for_gpus(installer) if cell.compiler else {}) | cell.all_variables
    paths = {need.name: need.path for need in cell.requirements if need.path}

    def key() -> str:
        return digest(BUILT, environment.fingerprint, local, settings)

    def copies() -> dict[str, Path]:
        return {name: _copy(path, Path(folder, name)) for name, path in paths.items()}

    def fill(draft: Path) -> None:
        urls = {name: copy.as_uri() for name, copy in copies().items()}
        sources = [msgspec.structs.replace(w, url=urls.get(w.name, w.url)) for w in wheels]
        _build(sources, draft, environment, cell, lock, settings, installer)

    with tempfile.TemporaryDirectory() as folder:
        if not installer.cache.has("layers", key()):
            # The layer is named for what is really built, should the source have changed since.
            local = {name: trees.content(copy) for name, copy in copies().items()}
        layer = installer.made(", ".join(wheel.name for wheel in wheels), key(), fill)
    fingerprint = digest(environment.fingerprint, local)
    return replace(environment, layers=(*environment.layers, layer), fingerprint=fingerprint)


def _copy(path: Path, folder: Path) -> Path:
    if (copy := folder / path.name).exists():
        return copy
    folder.mkdir()
    return trees.copy(path, copy) if path.is_dir() else Path(shutil.copy(path, copy))


def _build(
    wheels: list[Wheel],
    draft: Path,
    environment: Environment,
    cell: Cell,
    lock: Lock,
    settings: Mapping[str, str],
    installer: Installer,
) -> None:
    prefix = prefix_of(environment.layers, installer.cache)
    target = Destination(prefix / environment.python, draft, lock.torch_index, cell.places)
    tools = installer.build_tools(cell, lock, target.python).path
    site = f"lib/python{versions.minor(lock.python)}/site-packages"
    drivers = {str(host.library.parent) for host in installer.hosts() if host.library}
    inherited = {
        "PATH": f"{tools}/bin:{os.environ.get('PATH', os.defpath)}",
        "LD_LIBRARY_PATH": ":".join(drivers),
        "PYTHONPATH": f"{tools / site}:{draft / site}",
        "PYTHONNOUSERSITE": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "LANG": "C.UTF-8",
    }
    variables = environment.variables(str(prefix), inherited) | {**settings}
    held = [f"{w.name}=={w.version}" for w in lock.wheels if frameworks.owner(w.name)]
    for wheel in wheels:
        with installer.progress.task("build", f"Building {wheel.name} for {cell.id}"):
            if output := installer.sources.uv.build(wheel, target, variables, held):
                raise _failure(wheel.name, output, cell, installer)
    # These record where and when it was built.
    for name in ("direct_url.json", "uv_cache.json"):
        for path in draft.glob(f"{site}/*.dist-info/{name}"):
            path.unlink()
    finish(draft, target.python, lock.python)


def _for_gpus(installer: Installer) -> dict[str, str]:
    """A build may see no GPU, or another than the cell will."""
    found = {gpu.capability for host in installer.hosts() for gpu in host.gpus}
    capabilities = ";".join(sorted(found, key=versions.parts)) or ANY_CAPABILITY
    return {
        "TORCH_CUDA_ARCH_LIST": capabilities,
        "CUDAARCHS": capabilities.replace(".", ""),
        "FORCE_CUDA": "1",
    }


def _failure(name: str, output: str, cell: Cell, installer: Installer) -> Exception:
    log = installer.cache.folder("builds") / f"{cell.id}.{name}.log"
    log.write_text(scrub(output), "utf-8")
    complaints = [match[0].strip() for match in COMPLAINT.finditer(output)]
    own = [line for line in complaints if "Failed to build" not in line] or [output.strip()]
    # A compiler's first complaint is the cause, and Python's last.
    line = next((line for line in own if re.search(r"[\d)]: (fatal )?error", line)), own[-1])
    reason = f"{name} does not build in this cell: {shorten(line, 300)}"
    if "No space left on device" in output or "Killed" in output:
        return InfrastructureError(Cause.DISK, reason, f"The machine ran out of room; see {log}.")
    hint = "" if cell.compiler else " If it has C or CUDA code, set `compiler: true`."
    return IncompatibleError(Cause.BUILD_FAILED, reason, f"Read {log}.{hint}")
