"""conda's specs: in environment.yml, from `conda list --export`, and after `conda install`."""

import re
from pathlib import Path

from cuda_matrix.catalog import datafiles
from cuda_matrix.config.projects.found import Found, Rank

EXPORTED = re.compile(r"(?m)^(@EXPLICIT$|[\w.-]+=[^=\s]+=[^=\s]+\s*$)")
TOOLKITS = ("pytorch-cuda", "cuda-version", "cudatoolkit", "cuda-toolkit", "cuda", "cuda-cudart")
# The builds of Python packages. Any other is a C library or a program.
FOR_PYTHON = re.compile(r"py|.*py3")


def is_export(text: str) -> bool:
    return bool(EXPORTED.search(text))


def read_export(found: Found, path: Path) -> None:
    for number, line in enumerate(found.open(path).split("\n"), start=1):
        line = line.partition("#")[0].strip()
        if match := re.search(r"([^/]+)-([^-/]+)-([^-/]+)\.(?:conda|tar\.bz2)$", line):
            line = "=".join(match.groups())
        if line and not line.startswith("@"):
            add(found, line, found.at(number, path))


def add(found: Found, spec: str, where: str) -> None:
    from rattler import MatchSpec
    from rattler.exceptions import InvalidMatchSpecError

    try:
        parsed = MatchSpec(spec)
    except InvalidMatchSpecError:
        found.skip(where, spec, "not a conda spec")
        return
    name, build = str(parsed.name.normalized), parsed.build or ""
    version = re.sub(r"^\*$|\|.*", "", parsed.version or "")
    exact = re.fullmatch(r"(?:==)?(\d[^,]*?)(?:\.\*)?", version)
    known = datafiles.read("conda")
    if name in ("python", "cudnn", *TOOLKITS):
        axis = "cuda" if name in TOOLKITS else name
        rank = Rank.STATED if name in ("python", TOOLKITS[0]) else Rank.LIBRARY
        found.hint(axis, exact[1] if exact else "", rank, where)
        found.pythons = version if axis == "python" and not exact else found.pythons
    elif re.fullmatch(r"cuda\d+", name):
        found.tagged(name, Rank.LIBRARY, where)
    elif build != "pypi_0" and re.fullmatch("|".join(known["not_python"]), name):
        pass
    elif not build or "*" in build or FOR_PYTHON.match(build) or name in known["names"]:
        name = name if build == "pypi_0" else known["names"].get(name, name)
        if "torch" in name or "tensorflow" in name or "jax" in name:
            found.tagged(build, Rank.BUILD, where)
        found.add(name + "==" * version[:1].isdigit() + version, where, is_optional=True)
