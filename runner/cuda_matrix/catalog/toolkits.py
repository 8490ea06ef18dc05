"""CUDA releases: which GPUs and drivers each is for."""

from dataclasses import dataclass
from functools import cache

from cuda_matrix.catalog import datafiles
from cuda_matrix.support import versions
from cuda_matrix.support.versions import Span


@dataclass(frozen=True)
class Toolkit:
    version: str
    gpus: Span | None
    driver: str
    patch: int | None
    branch: str
    ptx: str | None
    lacks: tuple[str, ...]

    def compiles_for(self, capability: str) -> bool:
        return self.gpus is not None and capability in self.gpus and capability not in self.lacks

    def predates(self, capability: str) -> bool:
        """Native code also runs on later GPUs of the same major, so only the major counts."""
        return self.gpus is not None and versions.major(capability) > versions.major(self.gpus.last)

    def dropped(self, capability: str) -> bool:
        return self.gpus is not None and float(capability) < float(self.gpus.first)

    def has_code_for(self, capability: str) -> bool:
        return self.gpus is not None and not (self.predates(capability) or self.dropped(capability))


@cache
def known() -> tuple[Toolkit, ...]:
    """Oldest first."""
    return tuple(
        Toolkit(
            version=version,
            gpus=Span.parse(entry["gpus"]) if "gpus" in entry else None,
            driver=entry["driver"],
            patch=int(entry["patch"]) if "patch" in entry else None,
            branch=entry["branch"],
            ptx=entry.get("ptx"),
            lacks=tuple(entry.get("lacks", ())),
        )
        for version, entry in datafiles.read("cuda")["releases"].items()
    )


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
