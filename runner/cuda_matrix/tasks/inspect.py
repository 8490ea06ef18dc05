"""What `matrix inspect` prints."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cuda_matrix.analysis import gpu_code
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import plain
from cuda_matrix.system.binaries import sonames, survey, unmet
from cuda_matrix.system.binaries.model import Binary, Unreadable
from cuda_matrix.system.binaries.unmet import Unmet

MOST_NAMES = 6


@dataclass(frozen=True)
class Listing:
    root: Path
    # Those with GPU code or a need of CUDA, out of `count`; a file named by itself always.
    binaries: list[Binary]
    count: int
    unreadable: dict[str, str]
    # None unless it is an environment.
    unmet: list[Unmet] | None

    @classmethod
    def of(cls, path: Path) -> "Listing":
        try:
            found = survey.of(path)
        except Unreadable as error:
            raise UsageError(plain(f"{path} {error}.")) from error
        missing = unmet.find(found) if path.is_dir() and unmet.is_environment(path) else None
        shown = [b for b in found.binaries if b.units or _needs(b) or b.path == str(path)]
        return cls(path, shown, len(found.binaries), found.unreadable, missing)

    def to_json(self, capability: str | None) -> dict[str, Any]:
        document: dict[str, Any] = {"files": [_entry(b, capability) for b in self.binaries]}
        document["unreadable"] = [{"path": p, "reason": why} for p, why in self.unreadable.items()]
        if self.unmet is not None:
            document["missing"] = list(map(asdict, self.unmet))
        return document

    def render(self, capability: str | None, width: int) -> str:
        blocks = [self._file(binary, capability, width) for binary in self.binaries]
        if self.unmet:
            lines = (line for need in self.unmet for line in self._unmet(need))
            blocks.append("\n".join(["Nothing in this environment provides:", *lines]))
        elif self.unmet is not None:
            blocks.append("Every library and versioned symbol that it needs is provided.")
        if [binary.path for binary in self.binaries] != [str(self.root)]:
            with_code = sum(bool(binary.units) for binary in self.binaries)
            blocks.append(f"Binaries read: {self.count}. With GPU code: {with_code}.")
        return "\n\n".join(blocks) + "\n"

    def _file(self, binary: Binary, capability: str | None, width: int) -> str:
        rows = {"code": "none for a GPU"}
        if binary.units:
            isa = f" (version {binary.ptx_isa})" if binary.ptx else "none"
            rows = {"SASS": " ".join(binary.sass) or "none", "PTX": " ".join(binary.ptx) + isa}
        if needs := _needs(binary):
            rows["needs"] = " ".join(needs)
        if capability and (found := gpu_code.of(binary, capability)):
            rows["GPU"] = f"{found.prediction}: it {found.detail}"
        lines = (
            textwrap.fill(
                plain(text),
                width,
                initial_indent=f"  {title:7}",
                subsequent_indent=" " * 9,
                break_on_hyphens=False,
            )
            for title, text in rows.items()
        )
        return "\n".join([self._short(binary.path), *lines])

    def _unmet(self, need: Unmet) -> Iterator[str]:
        what = f"{_some(need.symbols)}, from " if need.symbols else ""
        outside = f" (this machine has {need.outside})" if need.outside else ""
        yield f"  {plain(what + need.soname + outside)}"
        yield f"    for {plain(_some([os.path.basename(path) for path in need.needed_by]))}"

    def _short(self, path: str) -> str:
        return plain(path.removeprefix(f"{self.root}/"))


def _entry(binary: Binary, capability: str | None) -> dict[str, Any]:
    entry = {"path": binary.path, "sass": binary.sass, "ptx": binary.ptx, "needs": _needs(binary)}
    found = gpu_code.of(binary, capability) if capability else None
    return {**entry, "ptx_isa": binary.ptx_isa, **(asdict(found) if found else {})}


def _needs(binary: Binary) -> list[str]:
    return [soname for soname in binary.needed if sonames.is_cuda(os.path.basename(soname))]


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more
