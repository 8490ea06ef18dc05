"""An `image:`, probed as it is. Where it cannot run the probes, we bring a Python that can."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cuda_matrix.catalog import frameworks
from cuda_matrix.install.interpreter import Interpreter, claims
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.engine import Launch, Sandbox
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import LOADER_VARIABLES, Environment, Label, Layer
from cuda_matrix.model.errors import InfrastructureError, UnavailableError
from cuda_matrix.model.lock import Note
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.versions import AUTO

# By its PATH first, then where images keep an environment that their entry point activates.
PYTHONS = ("python3", "python", "/opt/conda/bin/python", "/opt/venv/bin/python")
OUR_PYTHON = Note("our-python", "the image has no usable Python and NumPy, so we brought ours")


@dataclass(frozen=True)
class ImageContents:
    """What was found inside an image."""

    cell: Cell
    variables: Mapping[str, str]
    python: Interpreter | None

    @classmethod
    def read(cls, cell: Cell, sandbox: Sandbox) -> "ImageContents":
        """`sandbox` runs the image with nothing added."""
        variables = sandbox.base.variables if sandbox.base else {}
        return cls(
            cell,
            variables,
            _best(_interpreters(sandbox, variables.get("HOME", "")), cell.framework),
        )

    @property
    def can_run_probes(self) -> bool:
        return self.python is not None and self.python.has_numpy

    def label(self) -> Label:
        """Raises UnavailableError if the image is not what the cell says."""
        cell, python = self.cell, self.python
        if python is None and cell.python != AUTO:
            raise UnavailableError(
                f"{cell.image} has no Python that runs, and so not {cell.python}.",
                "Leave the version out to test what is there.",
            )
        label = python.label(cell, str(cell.image)) if python else claims(cell, None, None)
        if self.can_run_probes or frameworks.get(cell.framework).native_only:
            return label
        lack = "has no NumPy" if python else "has no Python 3.6 or newer"
        return replace(label, unprobed=f"{cell.image} {lack}")

    def environment(self, label: Label, our_python: Sequence[Layer]) -> Environment:
        kept = {name: self.variables[name] for name in LOADER_VARIABLES if name in self.variables}
        found = replace(bare(self.cell), label=label, kept=kept)
        if python := self.python:
            # HOME moves, and with it would move `pip install --user`.
            kept["PYTHONUSERBASE"] = python.user_base
            major = python.cuda_major(self.cell.framework)
            found = replace(
                found,
                kept=kept,
                python=python.executable,
                site_folders=tuple(python.path),
                cuda_major=major,
            )
        if not our_python:
            return found
        return replace(
            found, layers=tuple(our_python), native_python="bin/python", notes=(OUR_PYTHON,)
        )


def bare(cell: Cell) -> Environment:
    """The image with nothing added, for a look inside."""
    return Environment(
        label=claims(cell, None, None),
        fingerprint=digest(cell.image, cell.framework),
        search_system=True,
        bases=(str(cell.image),),
        as_is=True,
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


def _interpreters(sandbox: Sandbox, home: str) -> Iterator[Interpreter]:
    for program in PYTHONS:
        try:
            with sandbox.run(Launch([program, sandbox.site.probes, "describe", home])) as lines:
                python = Interpreter.from_output(lines)
        except InfrastructureError as error:
            if error.cause != Cause.PYTHON_ABI:
                raise
        else:
            if python:
                yield python
