"""CUDA releases: which GPUs and drivers each is for."""

from functools import cache

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.datafiles import Entry
from cuda_matrix.support import versions
from cuda_matrix.support.versions import Span


class Toolkit(Entry, frozen=True):
    version: str
    driver: str
    branch: str
    gpus: Span | None = None
    patch: int | None = None
    ptx: str | None = None
    lacks: tuple[str, ...] = ()

    def compiles_for(self, capability: str) -> bool:
        return self.gpus is not None and capability in self.gpus and capability not in self.lacks


@cache
def known() -> tuple[Toolkit, ...]:
    """Oldest first."""
    return tuple(datafiles.by_key(datafiles.read("cuda")["releases"], Toolkit, "version").values())


def find(version: str | None) -> Toolkit | None:
    wanted = versions.minor(version or "")
    return next((toolkit for toolkit in known() if toolkit.version == wanted), None)


def made_for(capability: str) -> list[Toolkit]:
    """The releases that compile for this GPU, oldest first."""
    return [toolkit for toolkit in known() if toolkit.compiles_for(capability)]


def of_driver(driver: str) -> Toolkit | None:
    """The newest release that this driver supports in full, PTX and all."""
    branch = versions.major(driver)
    return next((toolkit for toolkit in reversed(known()) if int(toolkit.branch) <= branch), None)


def comes_as_wheels(version: str) -> bool:
    return version in Span(datafiles.read("cuda")["wheels_since"])


def corrections() -> dict[str, dict[str, str]]:
    """By release, the components that the toolkit's wheel gets wrong."""
    return dict(datafiles.read("cuda")["corrections"])


def lowest_capabilities() -> dict[str, str]:
    return dict(datafiles.read("cuda")["lowest_capability"])
