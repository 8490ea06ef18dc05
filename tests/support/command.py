"""Drives the real command line."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Enough for the reported shapes and one convolution.
SMALL = 10_000_000


@dataclass
class Outcome:
    code: int
    out: str
    err: str
    folder: Path

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def results(self):
        return json.loads((self.folder / "matrix-results/results.json").read_text())["cells"]

    @property
    def by_id(self):
        return {cell["id"]: cell for cell in self.results}

    @property
    def only(self):
        (cell,) = self.results
        return cell


class Project:
    def __init__(self, folder, cache):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.cache = folder, cache
        self.variables = {"MATRIX_CACHE_DIR": str(cache), "CUDA_VISIBLE_DEVICES": ""}
        # Or each command would compile the runner again.
        self.variables["PYTHONDONTWRITEBYTECODE"] = None
        self.probe_up_to(SMALL)

    def probe_up_to(self, multiplications):
        """None is the product as it is shipped, with every case."""
        self.variables["LARGEST_CASE"] = str(multiplications)
        entry = [ROOT / "tests/small"] if multiplications else ["-m", "cuda_matrix"]
        self.program = [sys.executable, *entry]

    def write(self, text, name="matrix.yaml"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def use_driver(self, double):
        """Puts a test double's driver in place of this machine's."""
        self.variables |= {"LD_LIBRARY_PATH": str(double / "driver"), "CUDA_VISIBLE_DEVICES": None}

    def use(self, double, more=""):
        """The double's driver, and one cell named `cell` with its CUDA and cuDNN."""
        self.use_driver(double)
        folder = f"{{path: {double / 'cuda'}}}"
        cell = f"{{name: cell, cuda: {folder}, cudnn: {folder}}}"
        self.write(f"matrix:\n  include: [{cell}]\n{textwrap.dedent(more)}")

    def start(self, *arguments, stdin=subprocess.DEVNULL, **variables):
        merged = {**os.environ, **self.variables, **variables}
        return subprocess.Popen(
            [*self.program, *map(str, arguments)],
            cwd=self.folder,
            env={name: value for name, value in merged.items() if value is not None},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __call__(self, *arguments, typed="", **variables):
        with self.start(*arguments, stdin=subprocess.PIPE, **variables) as process:
            out, err = process.communicate(typed)
        print(out, err)
        assert "Traceback" not in err
        return Outcome(process.returncode, out, err, self.folder)


def verdict(cell):
    return cell["verdict"], cell["cause"]


def outcomes(cell):
    return {probe["name"]: probe["outcome"] for probe in cell["probes"]}


def not_ok(cell):
    """The probes that ran and did not end well."""
    return {name: end for name, end in outcomes(cell).items() if end not in ("ok", "skipped")}


def loaded(cell):
    return {x["library"]: x["version"] for x in cell["loaded"] if x["origin"] != "static"}


def notes(cell):
    return {note["kind"]: note["text"] for note in cell["notes"]}
