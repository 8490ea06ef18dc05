"""The configuration that `matrix check` runs in place of a file."""

import math
import sys
from collections.abc import Sequence
from pathlib import Path

from cuda_matrix.catalog import frameworks
from cuda_matrix.config.features import feature_name
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.cell import Cell, Features, LocalPath
from cuda_matrix.model.config import Config
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import did_you_mean


def of(python: Interpreter, names: Sequence[str], skip: Sequence[str], timeout: float) -> Config:
    """A cell for each of these frameworks, else for each that is installed, else for cuBLAS."""
    names, known = [names] if isinstance(names, str) else names, frameworks.by_any_name()
    for name in names:
        if name.lower() not in known:
            raise UsageError(f"there is no framework '{name}'. {did_you_mean(name, known)}")
    if not 0 < timeout < math.inf:
        raise UsageError(f"--timeout: '{timeout}' is not a number of seconds above 0.")
    try:
        skipped = Features(skip=tuple(map(feature_name, [skip] if isinstance(skip, str) else skip)))
    except ValueError as error:
        raise UsageError(f"--skip: {error}") from None
    installed = [name for name in frameworks.known() if python.framework_version(name)]
    chosen = list(dict.fromkeys([known[name.lower()] for name in names] or installed or ["cublas"]))

    def cell(name: str) -> Cell:
        # The system's CUDA can be probed from any Python, and ours is sure to have NumPy.
        borrow = frameworks.get(name).native_only and not python.has_numpy
        program = sys.executable if borrow else python.executable
        env = LocalPath(program, Path(program))
        return Cell(name, name, env=env, features=skipped, inherits_variables=True, included=True)

    # In the root, since paths below a configuration's folder are shown as the project's.
    return Config(path=Path("/matrix.yaml"), cells=tuple(map(cell, chosen)), timeout=timeout)
