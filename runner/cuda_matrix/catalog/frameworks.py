"""The frameworks and their builds. `data/frameworks.yaml` explains the fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from cuda_matrix.catalog import datafiles
from cuda_matrix.support.versions import Span


@dataclass(frozen=True)
class Build:
    package: str
    binary: str
    extra: str | None
    versions: Span
    cuda: Span
    libraries: tuple[str, ...]
    built_in: bool
    index: str | None


@dataclass(frozen=True)
class Tested:
    versions: Span
    cuda: str
    cudnn: str


@dataclass(frozen=True)
class Framework:
    name: str
    title: str
    aliases: tuple[str, ...]
    builds: tuple[Build, ...]
    tested: tuple[Tested, ...]
    drop: tuple[str, ...]
    folders: tuple[str, ...]
    bundled: tuple[str, ...]
    variables: Mapping[str, str]
    cpu_variables: Mapping[str, str]
    follows_driver: bool
    native_only: bool
    uses_cudnn: bool
    cpu_path: bool

    def tested_with(self, version: str) -> Tested | None:
        return next((tested for tested in self.tested if version in tested.versions), None)

    def distributions(self) -> list[str]:
        """The names that it may be installed under."""
        if self.native_only:
            return []
        return list(dict.fromkeys([*(b.package for b in self.builds), self.name, *self.aliases]))


@cache
def known() -> dict[str, Framework]:
    return {name: _framework(name, entry) for name, entry in datafiles.read("frameworks").items()}


def get(name: str) -> Framework:
    return known()[name]


def by_any_name() -> dict[str, str]:
    return {alias: f.name for f in known().values() for alias in (f.name, *f.aliases)}


def _framework(name: str, entry: dict[str, Any]) -> Framework:
    return Framework(
        name=name,
        title=entry["title"],
        aliases=tuple(entry.get("aliases", ())),
        builds=tuple(map(_build, entry["builds"])),
        tested=tuple(
            Tested(Span.parse(span), pair["cuda"], pair["cudnn"])
            for span, pair in entry.get("tested", {}).items()
        ),
        drop=tuple(entry.get("drop", ())),
        folders=tuple(entry.get("folders", ())),
        bundled=tuple(entry.get("bundled", ())),
        variables=entry.get("variables", {}),
        cpu_variables=entry.get("cpu_variables", {}),
        follows_driver=datafiles.flag(entry, "follows_driver"),
        native_only=datafiles.flag(entry, "native_only"),
        uses_cudnn=datafiles.flag(entry, "uses_cudnn"),
        cpu_path=datafiles.flag(entry, "cpu_path"),
    )


def _build(entry: dict[str, Any]) -> Build:
    return Build(
        package=entry["package"],
        binary=entry.get("binary", entry["package"]),
        extra=entry.get("extra"),
        versions=Span.parse(entry.get("versions", "..")),
        cuda=Span.parse(entry["cuda"]),
        libraries=tuple(entry.get("libraries", ())),
        built_in=datafiles.flag(entry, "built_in"),
        index=entry.get("index"),
    )
