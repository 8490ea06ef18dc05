"""A configuration of the environment that the user has, and the next versions up."""

import json
import os
from pathlib import Path

from cuda_matrix.catalog import frameworks
from cuda_matrix.catalog.frameworks import Framework
from cuda_matrix.install import existing
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.errors import CellError
from cuda_matrix.resolve.uv import Uv
from cuda_matrix.support import versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.files import StrPath

# A later release may have dropped the user's Python, so others are asked about too.
OTHER_PYTHONS = ("3.8", "3.10", "3.12", "3.13")

NOTHING_INSTALLED = """\
# No framework was found in {place}, so this starts from CUDA itself.
matrix:
  framework: [cublas, cupy]  # also torch, tensorflow, jax; with a version: torch==2.6
  cuda: auto                 # the newest that the driver supports; or list some: [12.4, 12.8]
"""
FROM_INSTALLED = """\
matrix:
  # What is installed now, the next release, and the newest, each on the CUDA that it asks for.
  framework: [{frameworks}]
  cuda: auto   # or list some: [12.4, 12.8]
  cudnn: auto
  include:
    # The environment itself, as it is.
{current}
"""
ENDING = """
gpu: required  # `optional` lets a machine without a GPU exit 0

# Your own tests, in every cell:
# packages: [pytest]
# checks: [{name: unit, run: pytest -q tests, timeout: 600}]
"""


def configuration(chosen: StrPath | None, folder: Path) -> str:
    python = existing.chosen_interpreter(chosen)
    installed = {
        framework: version
        for framework in frameworks.known()
        if (version := python.framework_version(framework))
    }
    place = _shown(python, folder)
    if not installed:
        return NOTHING_INSTALLED.format(place=place) + ENDING
    uv = Uv(Cache.default(), {})
    entries = [
        entry
        for name, version in installed.items()
        for entry in _upwards(frameworks.get(name), version, python, uv)
    ]
    current = [
        f"    - {{name: current-{name}, env: {json.dumps(place)}, framework: {name}}}"
        for name in installed
    ]
    return FROM_INSTALLED.format(frameworks=", ".join(entries), current="\n".join(current)) + ENDING


def _shown(python: Interpreter, folder: Path) -> str:
    """Relative where it can be, so that the file works in another checkout."""
    usual = Path(python.prefix, "bin/python3").resolve() == Path(python.executable).resolve()
    place = Path(python.prefix if usual else python.executable)
    for root, name in ((folder.resolve(), ""), (Path.home(), "~")):
        if place.is_relative_to(root):
            return os.path.join(name, place.relative_to(root))
    return str(place)


def _upwards(framework: Framework, version: str, python: Interpreter, uv: Uv) -> list[str]:
    later = f">={versions.following(versions.minor(version))}"
    names = {b.binary for b in framework.builds if not b.versions.last or version in b.versions}
    try:
        pins = [
            uv.newest(name, later, python=minor, lowest=lowest)
            for name in sorted(names)
            for minor in (versions.minor(python.version), *OTHER_PYTHONS)
            for lowest in (True, False)
        ]
    except CellError:
        # With no index in reach, the bare name still means the newest.
        return [f"{framework.name}=={versions.cut(version, 3)}", framework.name]
    found = sorted({versions.minor(pin.version) for pin in pins if pin}, key=versions.parts)
    steps = dict.fromkeys([versions.cut(version, 3), *found[:1], *found[-1:]])
    return [f"{framework.name}=={step}" for step in steps]
