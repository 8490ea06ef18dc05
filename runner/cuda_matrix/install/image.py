"""An `image:`, probed as it is. Where it cannot run the probes, we bring a Python that can."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from cuda_matrix.catalog import frameworks
from cuda_matrix.install.interpreter import Interpreter, claims
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.engine import Engine, Launch, Sandbox
from cuda_matrix.model.environment import LOADER_VARIABLES, Environment, Layer
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.lock import Note
from cuda_matrix.support.hashing import digest

# By its PATH first, then where images keep an environment that their entry point activates.
PYTHONS = ("python3", "python", "/opt/conda/bin/python", "/opt/venv/bin/python")
OUR_PYTHON = Note("our-python", "the image has no usable Python and NumPy, so we brought ours")


def assemble(cell: Cell, engine: Engine, our_python: Callable[[], list[Layer]]) -> Environment:
    assert cell.image
    bare = Environment(
        label=claims(cell, None, None),
        fingerprint=digest(cell.image, cell.framework),
        search_system=True,
        bases=(cell.image,),
        as_is=True,
    )
    sandbox = engine.prepare(bare)
    variables = sandbox.base.variables if sandbox.base else {}
    bare = replace(bare, kept={n: variables[n] for n in LOADER_VARIABLES if n in variables})
    native_only = frameworks.get(cell.framework).native_only

    python = _best(_interpreters(sandbox), cell.framework)
    if python:
        bare = replace(
            bare,
            label=python.label(cell, cell.image),
            python=python.executable,
            site_folders=tuple(python.path),
            cuda_major=python.cuda_major(cell.framework),
        )
        if python.has_numpy:
            return bare
    lack = "has no NumPy" if python else "has no Python 3.6 or newer"
    return replace(
        bare,
        label=replace(bare.label, unprobed=None if native_only else f"{cell.image} {lack}"),
        layers=tuple(our_python()),
        native_python="bin/python",
        notes=(OUR_PYTHON,),
    )


def _best(found: Iterator[Interpreter], framework: str) -> Interpreter | None:
    """The first that has the framework and NumPy, else the one that comes closest."""
    best, best_score = None, -1
    for python in found:
        has_framework = frameworks.get(framework).native_only or python.framework_version(framework)
        score = 2 * bool(has_framework) + python.has_numpy
        if score > best_score:
            best, best_score = python, score
        if has_framework and python.has_numpy:
            break
    return best


def _interpreters(sandbox: Sandbox) -> Iterator[Interpreter]:
    for program in PYTHONS:
        try:
            with sandbox.run(Launch([program, sandbox.site.probes, "describe"])) as lines:
                python = Interpreter.from_output(lines)
        except InfrastructureError as trouble:
            if trouble.cause != "python-abi":
                raise
        else:
            if python:
                yield python
