"""The versions that an environment's packages and file names declare."""

import os
import re
from dataclasses import replace
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cuda_matrix.catalog import libraries
from cuda_matrix.catalog.frameworks import Framework
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.environment import Label
from cuda_matrix.support import versions
from cuda_matrix.system.binaries.model import Binary


def as_found(label: Label, families: dict[str, list[Binary]], python: Interpreter) -> Label:
    """With the CUDA and cuDNN that are there, where we did not install them ourselves."""

    def version(family: str, cuda: str | None = None) -> str | None:
        if family not in families:
            return None
        binary = families[family][0]
        numbered = number(binary)
        if family in label.owned or "/nvidia/" not in binary.path:
            return numbered
        # A wheel's files have only the major in their names.
        return wheel(libraries.families()[family].wheel, python, cuda or numbered) or numbered

    runtime = version("cudart") or versions.cut(version("cublas") or "", 1)
    # Every CUDA 11 runtime has the soname 11.0, and no runtime's third number is the release's.
    cuda = "11" if runtime == "11.0" else versions.minor(runtime) or None
    cuda = _finer(label.cuda, cuda, "cudart" in label.owned)
    dnn = _finer(label.cudnn, version("cudnn", cuda), "cudnn" in label.owned)
    return replace(label, cuda=cuda, cudnn=dnn)


def number(binary: Binary) -> str | None:
    """The version in the name of its real file."""
    match = re.search(r"\.so\.([\d.]+)$", os.path.realpath(binary.path))
    return match[1] if match else None


def wheel(name: str, python: Interpreter, cuda: str | None) -> str | None:
    """The version of one of NVIDIA's wheels for this CUDA. `name` has no `-cu12`."""
    names = [f"{name}-cu{versions.cut(cuda or '', 1)}", name]
    found = (python.distributions[n]["version"] for n in names if n in python.distributions)
    return next(found, None)


def cudnn(framework: Framework, python: Interpreter) -> str | None:
    """The oldest that the framework's build asks for, which is the one that it was built with."""
    for name in dict.fromkeys(build.binary for build in framework.builds):
        if name in python.distributions:
            try:
                listed = PathDistribution(Path(python.distributions[name]["path"])).requires
                requires = list(map(Requirement, listed or ()))
            except (OSError, ValueError, TypeError):
                continue
            floors = [
                versions.minor(specifier.version)
                for need in requires
                if libraries.family_of_wheel(canonicalize_name(need.name)) == "cudnn"
                for specifier in need.specifier
                if specifier.operator in ("==", ">=", "~=")
            ]
            if floors:
                return min(floors, key=versions.parts)
    tested = framework.tested_with(python.framework_version(framework.name) or "0")
    return tested.cudnn if tested else None


def _finer(claimed: str | None, found: str | None, ours: bool) -> str | None:
    if not (claimed and found) or ours:
        return claimed or found
    return claimed if versions.begins(claimed, found) else found
