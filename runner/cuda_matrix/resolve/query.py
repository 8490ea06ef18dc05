"""A question for the resolver, and its answer."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal
from urllib.parse import unquote

from packaging.utils import parse_wheel_filename


class NoSolution(Exception):
    """The indexes answered, and they hold nothing that fits."""

    def __init__(self, gist: str, output: str = "") -> None:
        super().__init__(gist)
        self.output = output


class BuildFailed(NoSolution):
    """A source distribution had to be run to learn its dependencies, and did not run."""


@dataclass(frozen=True)
class Query:
    requirements: tuple[str, ...]
    python: str = "3.12"
    constraints: tuple[str, ...] = ()
    overrides: tuple[str, ...] = ()
    dependencies: bool = True
    # `direct` is of the requirements alone, and not of what they depend on.
    lowest: bool | Literal["direct"] = False
    # Source distributions may be built, except for these; None allows none at all.
    wheels_only: tuple[str, ...] | None = None
    # Nothing uploaded later is considered, except for the packages in `undated`.
    before: datetime | None = None
    undated: tuple[str, ...] = ()
    torch_index: str | None = None
    # As `Needs.places`.
    places: tuple[str, ...] = ()
    # What a setup.py may import without saying so.
    for_builds: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pin:
    name: str
    version: str
    index: str
    sha256: str | None
    size: int | None
    uploaded: datetime | None
    is_source: bool = False
    url: str | None = None
    # Where its index keeps its source distribution.
    source_url: str | None = None

    def __str__(self) -> str:
        return f"{self.name}=={self.version}"


Pins = dict[str, Pin]


def pin_from_pylock(package: dict[str, Any], index: str) -> Pin:
    """One version can be several files, so the lock names the one that an installer prefers."""
    wheels = package.get("wheels")
    file = max(wheels, key=_preference) if wheels else package.get("sdist", {})
    file, url = package.get("archive", file), package.get("archive", {}).get("url")
    if vcs := package.get("vcs"):
        url = f"{vcs['type']}+{vcs['url'].removeprefix('git+')}@{vcs['commit-id']}"
    if folder := (vcs or file).get("subdirectory"):
        url = f"{url}#subdirectory={folder}"
    return Pin(
        name=package["name"],
        version=package.get("version", "0"),
        index=index,
        sha256=file.get("hashes", {}).get("sha256"),
        size=file.get("size"),
        uploaded=file.get("upload-time"),
        is_source=not wheels and ".whl" not in (url or ""),
        url=url,
        source_url=package.get("sdist", {}).get("url"),
    )


def _preference(wheel: dict[str, Any]) -> tuple[object, ...]:
    name = wheel.get("name") or unquote((wheel.get("url") or wheel["path"]).rpartition("/")[2])
    _, _, build, tags = parse_wheel_filename(re.split(r"[?#]", name)[0])
    glibc = [int(m[1]) for tag in tags if (m := re.match(r"manylinux_2_(\d+)", tag.platform))]
    return (
        any(tag.platform != "any" for tag in tags),
        any(tag.abi.startswith("cp") for tag in tags),
        max(glibc, default=0),
        build,
    )
