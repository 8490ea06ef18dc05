"""The frameworks and their builds. `data/frameworks.yaml` explains the fields."""

import re
from functools import cache

import msgspec

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.datafiles import Entry
from cuda_matrix.support.versions import Span

# Which names a project that has several.
LEADING = ("jax", "torch", "tensorflow", "cupy")


class Build(Entry, frozen=True):
    package: str
    cuda: Span
    extra: str | None = None
    plugin: str | None = None
    versions: Span = Span()
    libraries: tuple[str, ...] = ()
    wheels: tuple[str, ...] = ()
    built_in: bool = False
    index: str | None = None

    @property
    def binary(self) -> str:
        """The distribution that holds the GPU code."""
        return self.plugin or self.package


class Tested(Entry, frozen=True):
    cuda: str
    cudnn: str


class Compiler(Entry, frozen=True):
    title: str
    wheel: str


class Binaries(Entry, frozen=True):
    core: re.Pattern[str] = re.compile("")
    loads: tuple[str, ...] = ()
    opener: str | None = None
    kernels: bool = False
    compiler: Compiler | None = None
    checks_cudnn: bool = False
    checks_floors: tuple[str, ...] = ()


class Framework(Entry, frozen=True):
    name: str
    title: str
    builds: tuple[Build, ...]
    binaries: Binaries
    aliases: tuple[str, ...] = ()
    tested: dict[Span, Tested] = msgspec.field(default_factory=dict)
    drop: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    bundled: tuple[str, ...] = ()
    variables: dict[str, str] = msgspec.field(default_factory=dict)
    cpu_variables: dict[str, str] = msgspec.field(default_factory=dict)
    lacks: tuple[str, ...] = ()
    imports_setuptools: bool = False
    opens_libraries: bool = False
    full_precision: dict[str, str] = msgspec.field(default_factory=dict)
    follows_driver: bool = False
    native_only: bool = False
    uses_cudnn: bool = False
    cpu_path: bool = False
    parts: re.Pattern[str] = re.compile("")
    tied: re.Pattern[str] = re.compile("")
    built_on: re.Pattern[str] = re.compile("")
    last_minors: tuple[str, ...] = ()
    vendor_builds: tuple[Build, ...] = ()

    def tested_with(self, version: str) -> Tested | None:
        return next((tested for span, tested in self.tested.items() if version in span), None)

    def distributions(self) -> list[str]:
        """The names that it may be installed under."""
        if self.native_only:
            return []
        return list(dict.fromkeys([*(b.package for b in self.builds), self.name, *self.aliases]))


@cache
def known() -> dict[str, Framework]:
    return datafiles.by_key(datafiles.read("frameworks"), Framework)


def get(name: str) -> Framework:
    return known()[name]


def by_any_name() -> dict[str, str]:
    return {alias: f.name for f in known().values() for alias in (f.name, *f.aliases)}


def owner(distribution: str) -> str | None:
    """The framework that this is, or is a part of."""
    return next((f.name for f in known().values() if f.parts.fullmatch(distribution)), None)


def implied_by(distribution: str) -> str | None:
    return next((f.name for f in known().values() if f.built_on.fullmatch(distribution)), None)
