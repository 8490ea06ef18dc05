"""What the user asks for, and the environment that they start from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml
from packaging.utils import canonicalize_name

from cuda_matrix.catalog import frameworks
from cuda_matrix.catalog.frameworks import Framework
from cuda_matrix.config import values
from cuda_matrix.config.document import Node
from cuda_matrix.install import existing
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.cell import Cell, LocalPath
from cuda_matrix.model.config import Config
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import StrPath
from cuda_matrix.support.versions import AUTO

# Kept with no version named: whichever is installed.
INSTALLED = "installed"
OF_AN_AXIS = re.compile(r"(cudnn|cuda|python)[ =:-]*(v?\d.*)?|(cu|py)\d[\d.]*")


@dataclass(frozen=True)
class Constraints:
    framework: Framework
    # By axis: version, cuda, cudnn, python. With none, the newest stack is wanted.
    kept: dict[str, str]
    python: Interpreter
    names_python: bool = False
    # By name, a project's packages that must not change.
    packages: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(
        cls, framework: str | None, keeps: Sequence[str], python: StrPath | None, config: Config
    ) -> "Constraints":
        keeps = _listed(keeps)
        names, kept = set(), dict[str, str]()
        typed = [("FRAMEWORK", framework)] if framework is not None else []
        for where, text in [*typed, *(("--keep", x) for keep in keeps for x in keep.split(","))]:
            name, axis, version = _term(where, text.strip())
            names |= {name} if name else set()
            if version == AUTO and where != "--keep":
                continue
            version = INSTALLED if version == AUTO else version
            if kept.setdefault(axis, version) != version:
                raise UsageError(f"--keep: '{text}' contradicts the {kept[axis]} before it.")
        interpreter = existing.chosen_interpreter(python)
        return cls(frameworks.get(_one_framework(names, interpreter, config)), kept, interpreter)

    @classmethod
    def of_project(
        cls, cell: Cell, framework: str | None, keeps: Sequence[str], python: StrPath | None
    ) -> "Constraints":
        """Here any package can be kept."""
        terms, packages = [], {}
        for text in (x.strip() for keep in _listed(keeps) for x in keep.split(",")):
            match = re.fullmatch(r"([A-Za-z0-9][\w.-]*?) *(?:==? *(\d[\w.!+]*))?", text)
            name = canonicalize_name(match[1]) if match else ""
            if not match or OF_AN_AXIS.fullmatch(text.lower()) or name in frameworks.by_any_name():
                terms.append(text)
            elif frameworks.owner(name) == cell.framework:
                terms.append(cell.framework + (f"=={match[2]}" if match[2] else ""))
            else:
                packages[str(name)] = match[2] or INSTALLED
        named = [*terms, *filter(None, [framework])]
        others = [t for t in named if _term("--keep", t)[0] not in (None, cell.framework)]
        if others:
            raise UsageError(f"'{others[0]}': the project's framework is {cell.framework}.")
        found = cls.parse(framework or cell.framework, terms, python, Config(Path(), ()))
        return replace(found, names_python=python is not None, packages=packages)

    @property
    def installed(self) -> Cell | None:
        """The user's environment, if it has the framework."""
        if self.python.framework_version(self.framework.name) is None:
            return None
        place = LocalPath(self.python.executable, Path(self.python.executable))
        return Cell(id="installed", framework=self.framework.name, env=place)

    def settled(self, now: dict[str, str | None]) -> "Constraints":
        """With the versions that are installed `now`, where it asks to keep those."""
        kept = dict(self.kept)
        for axis in (axis for axis, version in self.kept.items() if version == INSTALLED):
            if not (found := now.get(axis)):
                name = self.framework.name if axis == "version" else axis
                raise UsageError(
                    f"--keep {name}: none was found for {self.python.executable}. "
                    f"Name its version, as in {name}==VERSION, or another --python."
                )
            kept[axis] = versions.cut(found, 3 if axis == "version" else 2)
        return replace(self, kept=kept)

    def allows(self, stack: dict[str, str | None]) -> bool:
        return all(versions.begins(stack[axis] or "", kept) for axis, kept in self.kept.items())


class _Argument(Node):
    """A word of the command line, so that it is read as it would be in a configuration."""

    @property
    def where(self) -> str:
        return str(self.file)


def _listed(keeps: Sequence[str]) -> Sequence[str]:
    return [keeps] if isinstance(keeps, str) else keeps


def _term(where: str, text: str) -> tuple[str | None, str, str]:
    """The framework that it names, if any; the axis; and the version, or `auto`."""

    def node(value: str) -> Node:
        return _Argument(Path(where), yaml.ScalarNode("tag:yaml.org,2002:str", value))

    match = OF_AN_AXIS.fullmatch(text.lower())
    if match and where == "--keep":
        axis = match[1] or {"cu": "cuda", "py": "python"}[match[3]]
        number = match[2] if match[1] else text
        return None, axis, values.version(node(number), axis) if number else AUTO
    name, version = values.framework(node(text), "framework")
    return name, "version", version


def _one_framework(named: set[str], python: Interpreter, config: Config) -> str:
    installed = {name for name in frameworks.known() if python.framework_version(name)}
    found = named or installed or {cell.framework for cell in config.cells}
    if len(found) == 1:
        return found.pop()
    choices = ", ".join(sorted(found or frameworks.known()))
    raise UsageError(f"name one framework, as in `matrix suggest torch`. Choose from: {choices}.")
