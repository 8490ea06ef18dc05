"""An `env:`, which belongs to the user: we read it, and never write to it."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from cuda_matrix.catalog import frameworks
from cuda_matrix.install import folders, shadow
from cuda_matrix.install.folders import FolderLayers
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.cell import Cell, LocalPath
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import LOADER_VARIABLES, Environment, HostFiles
from cuda_matrix.model.errors import CellError, InfrastructureError, UnavailableError
from cuda_matrix.support import assets, versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import StrPath
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.text import shorten

OTHER_VARIABLES = ("PATH", "CUDA_ROOT", "XLA_FLAGS", "PYTHONNOUSERSITE")
DESCRIBE_SECONDS = 120


def environment(cell: Cell, taken: FolderLayers, cache: Cache) -> Environment:
    """With no `env:`, the environment is the one that this tool runs in."""
    names = os.environ if cell.inherits_variables else (*LOADER_VARIABLES, *OTHER_VARIABLES)
    kept = {name: os.environ[name] for name in names if os.environ.get(name)}
    for name in LOADER_VARIABLES:
        if name in kept:
            kept[name] = _absolute(kept[name], bare_names=name == "LD_PRELOAD")
    # HOME moves, and with it would move `pip install --user`.
    kept["PYTHONUSERBASE"] = os.environ.get("PYTHONUSERBASE") or str(Path.home() / ".local")
    name = cell.env.text if cell.env else "this tool's environment"
    python = describe(executable(cell.env) if cell.env else sys.executable, name, kept)
    if not python.has_numpy:
        raise InfrastructureError(
            Cause.PYTHON_ABI, f"There is no NumPy in {name}.", "The probes need it there."
        )
    if "PATH" in kept and not cell.inherits_variables:
        kept["PATH"] = ":".join(filter(_is_no_environment_s, kept["PATH"].split(":")))
    if Path(python.prefix, "conda-meta").is_dir():
        kept["CONDA_PREFIX"] = python.prefix
    label = python.label(cell, name)

    contents = [(n, folders.stamp(found["path"])) for n, found in python.distributions.items()]
    layers = taken.layers
    shadowed = bool(cell.env and taken.layers)
    if shadowed:
        key = digest("shadow", python, contents, cell.framework, [x.path.name for x in layers])
        layers += (shadow.layer(python, frameworks.get(cell.framework), taken, cache, key),)
    cuda = taken.versions.get("cuda")
    installed = {n: found["version"] for n, found in python.distributions.items() if cell.env}
    return Environment(
        label=replace(
            label,
            owned=taken.families,
            **taken.versions,
        ),
        fingerprint=digest(python.version, installed, taken.fingerprints, label),
        layers=layers,
        python="bin/python" if shadowed else python.executable,
        library_folders=taken.library_folders,
        cuda_home=taken.cuda_home,
        kept=kept,
        search_system=cell.env is not None,
        cuda_major=versions.major(cuda) if cuda else python.cuda_major(cell.framework),
        host_files=_host_files(python, kept),
    )


def _is_no_environment_s(folder: str) -> bool:
    """The cell's own goes first in any case. Another's would supply a pytest that it lacks."""
    above = Path(folder).parent
    return not any(
        os.path.exists(above / mark) for mark in ("pyvenv.cfg", "conda-meta", "versions")
    )


def _absolute(value: str, bare_names: bool) -> str:
    """The probes start in another folder."""
    entries = filter(None, value.replace(" ", ":").split(":") if bare_names else value.split(":"))
    return ":".join(e if bare_names and "/" not in e else os.path.abspath(e) for e in entries)


def executable(env: LocalPath) -> str:
    """The environment's interpreter, unresolved: a venv is found by the path it is run under."""
    root = env.path.resolve() if env.path.is_dir() else env.path.parent.resolve() / env.path.name
    for candidate in (root / "bin/python", root / "bin/python3", root):
        if candidate.is_file() and os.access(candidate, os.X_OK):
            return str(candidate)
    problem = "has no bin/python that runs" if root.exists() else "does not exist on this machine"
    raise UnavailableError(
        f"The environment {env.text} {problem}.",
        "Name a virtual or conda environment's folder, or its interpreter.",
    )


def chosen_interpreter(chosen: StrPath | None) -> Interpreter:
    """The one that `--python` names, else the one that the user's shell would run."""
    found = shutil.which(chosen) or os.fspath(chosen) if chosen else shutil.which("python3")
    path = os.path.expanduser(found or sys.executable)
    try:
        return describe(executable(LocalPath(path, Path(path).absolute())), path, {})
    except CellError as error:
        raise UsageError(error.in_full) from error


def describe(program: str, name: str, kept: dict[str, str]) -> Interpreter:
    command = [program, "-B", str(assets.PROBES), "describe"]
    try:
        done = subprocess.run(
            command,
            env={**os.environ, **kept},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=DESCRIBE_SECONDS,
        )
        python, complaint = Interpreter.from_output(done.stdout.splitlines()), done.stderr
    except (OSError, subprocess.TimeoutExpired) as error:
        python, complaint = None, str(error)
    if python is None:
        last = shorten("".join(complaint.strip().splitlines()[-1:]), 200)
        raise InfrastructureError(
            Cause.PYTHON_ABI,
            f"The Python in {name} cannot run the probes: {last or 'it gave no answer'}",
            "They need a working Python 3.6 or newer.",
        )
    return python


def _host_files(python: Interpreter, kept: dict[str, str]) -> HostFiles:
    named = [entry for name in LOADER_VARIABLES for entry in kept.get(name, "").split(":")]
    prefixes, imports = [python.prefix, python.base_prefix], [*python.path, *_editable(python)]
    paths = [*prefixes, *imports, *named]
    extensions = [path for folder in python.path for path in sorted(Path(folder).glob("*.so"))]
    return HostFiles(
        root=Path(python.prefix),
        paths=tuple(Path(p) for p in dict.fromkeys(paths) if os.path.isabs(p) and Path(p).exists()),
        binaries=(Path(python.executable), *extensions),
        prefixes=tuple(map(Path, prefixes)),
        imports=tuple(map(Path, imports)),
    )


def _editable(python: Interpreter) -> list[str]:
    """The checkouts of editable installs, which an import hook can keep off `sys.path`."""
    found = []
    for distribution in python.distributions.values():
        try:
            origin = json.loads(Path(distribution["path"], "direct_url.json").read_bytes())
        except (OSError, ValueError):
            continue
        if origin.get("dir_info", {}).get("editable"):
            found.append(unquote(urlsplit(origin["url"]).path))
    return found
