"""What a Python that we did not install says about itself."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from cuda_matrix.catalog import frameworks
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO


@dataclass(frozen=True)
class Interpreter:
    executable: str
    version: str
    prefix: str
    base_prefix: str
    path: list[str]
    # The version and the metadata folder of each, by name.
    distributions: dict[str, dict[str, str]]
    has_numpy: bool
    user_base: str

    @classmethod
    def from_output(cls, lines: Iterable[str]) -> "Interpreter | None":
        for line in lines:
            if line.startswith("{") and '"event": "interpreter"' in line:
                fields = json.loads(line)
                del fields["event"]
                return cls(**fields)
        return None

    def framework_version(self, framework: str) -> str | None:
        names = frameworks.get(framework).distributions()
        found = (self.distributions[name] for name in names if name in self.distributions)
        return next((distribution["version"] for distribution in found), None)

    def cuda_major(self, framework: str) -> int | None:
        """The CUDA that the framework is built for, as far as names and versions tell."""
        known = frameworks.get(framework)
        version = self.framework_version(framework) or ""
        if tag := re.search(r"\+cu(\d+)\d$", version):
            return int(tag[1])
        for build in known.builds if version else ():
            if build.binary in self.distributions and version in build.versions and not build.index:
                return versions.major(build.cuda.first)
        return None

    def label(self, cell: Cell, place: str) -> Label:
        """A version that the cell names is a claim about what is there, and must be true."""
        framework = frameworks.get(cell.framework)
        version = self.framework_version(cell.framework)
        if version is None and not framework.native_only:
            raise UnavailableError(
                f"{framework.title} is not installed in {place}.",
                "Install it there, or name another `framework`.",
            )
        for title, claimed, found in (
            (framework.title, cell.version, version or ""),
            ("Python", cell.python, self.version),
        ):
            if claimed != AUTO and not versions.begins(found, claimed):
                raise UnavailableError(
                    f"{place} has {title} {found}, not {claimed}.",
                    "Leave the version out to test what is there.",
                )
        return claims(cell, version, self.version)


def claims(cell: Cell, version: str | None, python: str | None) -> Label:
    return Label(cell.framework, version, cell.named.get("cuda"), cell.named.get("cudnn"), python)
