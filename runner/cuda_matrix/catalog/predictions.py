"""What decides whether a stack can run. `data/predictions.yaml` explains the fields."""

import re
from dataclasses import dataclass
from functools import cache

from cuda_matrix.catalog import datafiles, known_issues
from cuda_matrix.catalog.known_issues import KnownIssue


@dataclass(frozen=True)
class Traits:
    core: re.Pattern[str]
    loads: tuple[str, ...]
    kernels: bool
    compiler: str | None
    checks_cudnn: bool


@cache
def traits(framework: str) -> Traits:
    entry = datafiles.read("predictions")["frameworks"].get(framework, {})
    return Traits(
        core=re.compile(entry.get("core", "")),
        loads=tuple(entry.get("loads", ())),
        kernels=datafiles.flag(entry, "kernels"),
        compiler=entry.get("compiler"),
        checks_cudnn=datafiles.flag(entry, "checks_cudnn"),
    )


def compiler_title(wheel: str) -> str:
    return str(datafiles.read("predictions")["compilers"][wheel])


def is_deciding(family: str | None) -> bool:
    return family in datafiles.read("predictions")["deciding"]


def is_unused(file_name: str) -> bool:
    return file_name.startswith(
        tuple(f"lib{name}." for name in datafiles.read("predictions")["unused"])
    )


def is_opaque(family: str | None) -> bool:
    return family in datafiles.read("predictions")["opaque"]


@cache
def faults_of_gpus() -> tuple[KnownIssue, ...]:
    """The known faults that show only on some GPUs."""
    caveats = [
        KnownIssue(probe="", outcomes=[], **c) for c in datafiles.read("predictions")["caveats"]
    ]
    return tuple(
        fault for fault in (*known_issues.known(), *caveats) if fault.capability or fault.gpu
    )
