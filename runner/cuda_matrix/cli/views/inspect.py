"""A listing of binaries as people read it."""

import os
import textwrap
from collections.abc import Iterator, Sequence

from cuda_matrix.analysis import gpu_code
from cuda_matrix.support.text import plain
from cuda_matrix.system.binaries.model import Binary
from cuda_matrix.system.binaries.unmet import Unmet
from cuda_matrix.tasks.inspect import Listing, cuda_needs

MOST_NAMES = 6


def render(listing: Listing, width: int) -> str:
    blocks = [_file(listing, binary, width) for binary in listing.binaries]
    if listing.unmet:
        lines = (line for need in listing.unmet for line in _unmet(need))
        blocks.append("\n".join(["Nothing in this environment provides:", *lines]))
    elif listing.unmet is not None:
        blocks.append("Every library and versioned symbol that it needs is provided.")
    if [binary.path for binary in listing.binaries] != [str(listing.root)]:
        with_code = sum(bool(binary.units) for binary in listing.binaries)
        blocks.append(f"Binaries read: {listing.count}. With GPU code: {with_code}.")
    return "\n\n".join(blocks) + "\n"


def _file(listing: Listing, binary: Binary, width: int) -> str:
    rows = {"code": "none for a GPU"}
    if binary.units:
        isa = f" (version {binary.ptx_isa})" if binary.ptx else "none"
        rows = {"SASS": " ".join(binary.sass) or "none", "PTX": " ".join(binary.ptx) + isa}
    if needs := cuda_needs(binary):
        rows["needs"] = " ".join(needs)
    if listing.capability and (found := gpu_code.of(binary, listing.capability)):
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
    return "\n".join([plain(binary.path.removeprefix(f"{listing.root}/")), *lines])


def _unmet(need: Unmet) -> Iterator[str]:
    what = f"{_some(need.symbols)}, from " if need.symbols else ""
    outside = f" (this machine has {need.outside})" if need.outside else ""
    yield f"  {plain(what + need.soname + outside)}"
    yield f"    for {plain(_some([os.path.basename(path) for path in need.needed_by]))}"


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMES} more" if len(names) > MOST_NAMES else ""
    return ", ".join(names[:MOST_NAMES]) + more
