"""Finds the GPU packages that are installed beside the framework, and plans their probes."""

import importlib
import os
import re
from typing import Iterator, List, NamedTuple, Optional

from matrix_probes import gpu_code, interpreter
from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import driver
from matrix_probes.protocol import Json
from matrix_probes.steps import Step


class Package(NamedTuple):
    name: str
    version: str
    # The framework that it is built on.
    framework: Optional[str]
    # Only for one that the catalogue does not know: its files with GPU code, and what to import.
    binaries: Optional[Json] = None
    module: Optional[str] = None


def find(settings: Json, distributions: Json, look_inside: bool) -> List[Package]:
    """One that is built on another framework is left to that framework's cell, unless named."""
    catalogue, found = settings["packages"], []
    for name, known in catalogue["known"].items():
        installed = [one for one in known["distributions"] if one in distributions]
        if installed:
            found.append(Package(name, distributions[installed[0]]["version"], known["framework"]))
    for name, distribution in distributions.items():
        if look_inside and not re.fullmatch(catalogue["accounted_for"], name):
            found += _unknown(name, **distribution)
    return [
        package
        for package in found
        if package.framework in (None, settings["framework"]) or package.name in catalogue["named"]
    ]


def steps(settings: Json, package: Package) -> Iterator[Step]:
    name, framework = package.name, settings["framework"]
    is_its_own = package.framework == framework
    arguments: Json = {"module": package.module, "framework": package.framework}
    if package.binaries is None:
        arguments["module"] = "matrix_probes.packages." + name.replace("-", "_")
    needs = [base.imports(framework)] * is_its_own
    imports = Step(f"{name}.import", "package", load, needs, arguments, on_gpu=False)
    yield imports
    if package.binaries is None:
        needs = [imports, base.sees_gpu(framework) if is_its_own else driver.PROBE]
        arguments = {"module": arguments["module"]}
        yield Step(f"{name}.operation", "package", operate, needs, arguments, loads_code=True)
    else:
        arguments = {"binaries": package.binaries}
        yield Step(f"{name}.gpu-code", "package", report_code, [driver.PROBE], arguments)


def load(bench: Bench, module: Optional[str], framework: Optional[str]) -> str:
    # An extension links to its framework's libraries, and has no search path to them.
    for name in filter(None, [framework, module]):
        importlib.import_module(name)
    return "imported" if module else "it has no module to import"


def operate(bench: Bench, module: str) -> str:
    return str(importlib.import_module(module).probe(bench))


def report_code(bench: Bench, binaries: Json) -> str:
    bench.facts["binaries"] = binaries
    return "its files hold GPU code"


def _unknown(name: str, version: str, path: str) -> List[Package]:
    files = interpreter.files(path)
    libraries = (file for file in files if re.search(r"\.so(\.\d+)*$", file))
    read = {file: gpu_code.read(os.path.join(os.path.dirname(path), file)) for file in libraries}
    binaries = {file: found for file, found in read.items() if found}
    if not binaries:
        return []
    framework = "torch" if any(found["needs_torch"] for found in binaries.values()) else None
    units = {file: found["units"] for file, found in binaries.items()}
    return [Package(name, version, framework, units, _module(files, next(iter(binaries))))]


def _module(files: List[str], binary: str) -> Optional[str]:
    """The outermost package around the binary, else itself, else its distribution's first."""
    folders = sorted((os.path.dirname(f) for f in files if f.endswith("/__init__.py")), key=len)
    around = [folder for folder in folders if binary.startswith(folder + "/")]
    itself = re.findall(r"^([\w/]+)\.(?:cpython-[\w-]+|abi3)\.so$", binary)
    return next((one.replace("/", ".") for one in [*around, *itself, *folders]), None)
