"""What one file, with those that it includes, declares."""

import contextlib
import os
import platform
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any

from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from cuda_matrix.catalog import libraries
from cuda_matrix.config.document import read_text
from cuda_matrix.model.project import Need
from cuda_matrix.support import secrets, versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import shorten

LARGEST_FILE = 50_000_000
PYTHONS = tuple(f"3.{minor}" for minor in range(20, 5, -1))
# cu118, cuda11.8 and cuda118, as builds are tagged.
CUDA_TAG = re.compile(r"cu(?:da)?-?(1\d|[89])\.?(\d)(?!\d)")
# The frameworks' own indexes and pages, which the cell's CUDA chooses among.
VENDOR_PLACE = re.compile(
    r"/whl(/(nightly|test|lts/[\d.]+))?(/(cu\d+|cpu|rocm[\d.]+|xpu))?(/torch\w*(\.html)?)?/?$"
    r"|/jax\w*releases\.html$"
)


class Rank(IntEnum):
    """How surely something says which version is used; the surest first."""

    STATED = 0
    BUILD = 1
    LIBRARY = 2
    INDEX = 3
    IMAGE = 4


@dataclass(frozen=True)
class Hint:
    axis: str
    version: str
    rank: Rank
    where: str


@dataclass
class Found:
    path: Path
    # What paths are shown relative to.
    root: Path
    is_lock: bool = False
    # It makes an image.
    is_recipe: bool = False
    needs: list[Need] = field(default_factory=list)
    hints: list[Hint] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    pythons: str = ""
    unread: list[str] = field(default_factory=list)
    # The texts of the files that were opened.
    texts: dict[Path, str] = field(default_factory=dict)
    # Of a package's own description. Its extras are apart from `needs`.
    name: str | None = None
    extras: dict[str, list[Need]] = field(default_factory=dict)
    build_needs: list[str] = field(default_factory=list)
    is_whole: bool = False

    @property
    def text(self) -> str:
        return self.open(self.path)

    def open(self, path: Path) -> str:
        if path not in self.texts:
            self.texts[path] = read_text(path, LARGEST_FILE).replace("\N{NO-BREAK SPACE}", " ")
        return self.texts[path]

    def at(self, line: int | None = None, path: Path | None = None) -> str:
        shown = os.path.relpath(path or self.path, self.root)
        return f"{shown}:{line}" if line else shown

    def near(self, *words: str) -> str:
        """For a format whose parser keeps no lines: the first with the first of these."""
        for word in words:
            if match := re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", self.text):
                return self.at(self.text.count("\n", 0, match.start()) + 1)
        return self.at()

    def skip(self, where: str, what: str, why: str) -> None:
        self.unread.append(f"{where}: {shorten(secrets.hide_credentials(what), 100)}: {why}")

    @contextlib.contextmanager
    def reading(self, where: str, what: str) -> Iterator[None]:
        """What is not as its format has it goes on the list, and the rest is still read."""
        try:
            yield
        except UsageError as error:
            self.unread.append(str(error).replace(f"{self.root}/", ""))
        except InvalidRequirement:
            self.skip(where, what, "not a requirement")
        except (
            ValueError,
            TypeError,
            AttributeError,
            LookupError,
            SyntaxError,
            RecursionError,
        ) as error:
            self.skip(where, what, " ".join(str(error).split()) or "not understood")

    def need(self, text: str, where: str, **options: Any) -> Need | None:
        """Without adding it. None if it is not for Linux, or cannot be read."""
        with self.reading(where, text):
            requirement = Requirement(text)
            if applies(requirement.marker):
                name = canonicalize_name(requirement.name)
                return Need(name, str(requirement), where, is_movable=True, **options)
        return None

    def add(self, text: str, where: str, **options: Any) -> None:
        if need := self.need(text, where, **options):
            self.needs.append(need)
            self._hints_of(need)

    def hint(self, axis: str, version: str, rank: Rank, where: str) -> None:
        if versions.parts(version):
            self.hints.append(Hint(axis, versions.minor(version), rank, where))

    def tagged(self, text: str, rank: Rank, where: str) -> None:
        """From the tag of a build, or the name of its file or index."""
        if match := CUDA_TAG.search(text):
            self.hint("cuda", ".".join(match.groups()), rank, where)
        if match := re.search(r"cudnn(\d)\.?(\d+)?", text):
            self.hint("cudnn", ".".join(filter(None, match.groups())), rank, where)
        if match := re.search(r"(?<![a-z])(?:cp|py|python)3\.?(\d\d?)(?!\d)", text):
            self.hint("python", f"3.{match[1]}", rank, where)

    def place(self, option: str, url: str, where: str) -> None:
        secrets.learn_urls(url)
        self.tagged(url.partition("://")[2].partition("/")[2], Rank.INDEX, where)
        if not VENDOR_PLACE.search(url):
            self.places.append(f"{option} {url}")

    def _hints_of(self, need: Need) -> None:
        requirement, family = need.requirement, libraries.family_of_wheel(need.name)
        self.tagged(str(requirement.specifier).partition("+")[2], Rank.BUILD, need.where)
        if need.pin and (family in ("cudart", "nvrtc") or need.name == libraries.TOOLKIT_WHEEL):
            self.hint("cuda", need.pin, Rank.LIBRARY, need.where)
        elif need.pin and family == "cudnn":
            self.hint("cudnn", need.pin, Rank.LIBRARY, need.where)
        elif need.pin and need.name.startswith("nvidia-cuda-"):
            # A compiler's release need not be the runtime's.
            self.hint("cuda", need.pin, Rank.INDEX, need.where)
        # cupy-cuda117 names a release. cupy-cuda12x and jax[cuda12] name a major.
        named = " ".join([need.name, *requirement.extras])
        self.tagged(re.sub(r"cu(da)?\d\d(?!\d)|py\w*", "", named), Rank.BUILD, need.where)
        if match := re.search(r"cuda(1\d)(?!\d)", named):
            self.hint("cuda", match[1], Rank.BUILD, need.where)


def applies(marker: Marker | None, pythons: tuple[str, ...] = PYTHONS) -> bool:
    """On Linux, with any of these Pythons."""
    linux = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
    linux["platform_machine"] = platform.machine()
    return marker is None or any(
        marker.evaluate(linux | {"python_version": versions.minor(p), "python_full_version": p})
        for p in map(versions.latest, pythons)
    )
