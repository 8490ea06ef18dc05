"""The GPU packages that have a probe. `data/packages.yaml` explains the fields."""

import re
from functools import cache

import msgspec

from cuda_matrix.catalog import datafiles, frameworks
from cuda_matrix.catalog.datafiles import Entry
from cuda_matrix.support.versions import Span


class Package(Entry, frozen=True):
    name: str
    distributions: tuple[str, ...] = ()
    framework: str | None = None
    releases: dict[Span, str] = msgspec.field(default_factory=dict)
    compiles: bool = False
    same_cuda_minor: Span | None = None
    variants: re.Pattern[str] | None = None
    nearest_variant: Span | None = None

    @property
    def installed_as(self) -> tuple[str, ...]:
        return self.distributions or (self.name,)

    def release_for(self, framework_version: str) -> str | None:
        return next((v for span, v in self.releases.items() if framework_version in span), None)


@cache
def known() -> dict[str, Package]:
    return datafiles.by_key(datafiles.read("packages"), Package)


def installed_as(distribution: str) -> Package | None:
    return next((p for p in known().values() if distribution in p.installed_as), None)


@cache
def accounted_for() -> str:
    """Matches the distributions whose GPU code is probed already, or is NVIDIA's."""
    names = [name for package in known().values() for name in package.installed_as]
    for framework in frameworks.known().values():
        names += framework.distributions()
    return "|".join([*map(re.escape, names), "nvidia-.*", "jaxlib", r"jax-cuda\d+-.*"])
