"""Expands the `matrix:` key: the cross product, less `exclude`, plus `include`."""

import itertools
import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from cuda_matrix.config import settings, values
from cuda_matrix.config.document import Node
from cuda_matrix.model.cell import Cell, LocalPath, Match, Source
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.versions import AUTO

MOST_CELLS = 100_000
AXES: dict[str, Callable[[Node], Any]] = {
    "framework": values.framework,
    "cuda": partial(values.source, axis="cuda"),
    "cudnn": partial(values.source, axis="cudnn"),
    "python": partial(values.version, axis="python"),
}
DEFAULTS: dict[str, Any] = {
    "framework": (Cell.framework, AUTO),
    "cuda": AUTO,
    "cudnn": AUTO,
    "python": AUTO,
}
INCLUDE_KEYS = [*AXES, "name", "env", "image", "base", "packages", "checks"]


def expand(node: Node, common: Cell, warnings: list[str]) -> tuple[Cell, ...]:
    """`common` holds what the file sets for every cell."""
    keys = node.fields("matrix", [*AXES, "exclude", "include"])
    cells = _product(node, keys, common) if keys.keys() & AXES.keys() else []
    excluded: set[int] = set()
    for entry in keys["exclude"].items() if "exclude" in keys else ():
        unwanted = match(entry, "an exclude entry")
        matched = {index for index, cell in enumerate(cells) if unwanted.accepts(cell)}
        if not matched:
            warnings.append(f"{entry.where}: this exclude entry matches no cell.")
        excluded |= matched

    by_id: dict[str, Cell] = {}
    for index, cell in enumerate(cells):
        if index not in excluded:
            _add(by_id, cell, node)
    for entry in keys["include"].items() if "include" in keys else ():
        for cell in _include(entry, common):
            _add(by_id, cell, entry)
        _limit(node, len(by_id))
    if not by_id:
        why = "every cell is excluded" if cells else "list a `framework`, a `cuda` or an `include`"
        raise node.error(f"the matrix has no cells: {why}.")
    return tuple(by_id.values())


def match(node: Node, what: str) -> Match:
    keys = node.fields(what, [*AXES, "name"])
    if not keys:
        raise node.error(f"{what} is empty, so it would match every cell.")
    parsers = AXES | {"name": partial(values.name, what="name")}
    return Match(**{key: _axis(value, key, parsers[key]) for key, value in keys.items()})


def _axis(node: Node, key: str, parse: Callable[[Node], Any]) -> tuple[Any, ...]:
    found = values.several(node, parse)
    if not found:
        raise node.error(f"{key} lists nothing. Give it a value, or leave the key out.")
    return found


def _product(node: Node, keys: dict[str, Node], common: Cell) -> list[Cell]:
    axes = [_axis(keys[key], key, AXES[key]) if key in keys else [DEFAULTS[key]] for key in AXES]
    _limit(node, math.prod(map(len, axes)))
    cells = (
        replace(common, framework=name, version=version, cuda=cuda, cudnn=cudnn, python=python)
        for (name, version), cuda, cudnn, python in itertools.product(*axes)
    )
    return [replace(cell, id=_slug(cell)) for cell in cells]


def _include(node: Node, common: Cell) -> list[Cell]:
    keys = node.fields("an include entry", INCLUDE_KEYS)
    cell = replace(common, included=True)
    if "env" in keys or "image" in keys:
        cell = _existing(keys, cell)
    if "base" in keys:
        cell = replace(cell, base=settings.base(keys["base"]))
    if "packages" in keys:
        cell = replace(cell, packages=settings.packages(keys["packages"]))
    if "checks" in keys:
        cell = replace(cell, checks=settings.checks(keys["checks"]))
    cells = _product(node, keys, cell)
    if cell.image and any(isinstance(s, LocalPath) for c in cells for s in (c.cuda, c.cudnn)):
        raise node.error("an `image` is probed as it is, so it cannot take a `path`.")

    if "name" in keys:
        if len(cells) > 1:
            raise keys["name"].error(f"one name cannot serve the {len(cells)} cells of this entry.")
        return [replace(cells[0], id=values.name(keys["name"], "name"))]
    own = [key for key in ("base", "packages", "checks") if key in keys]
    differences = [getattr(cell, key) for key in own if getattr(cell, key) != getattr(common, key)]
    if differences:
        return [replace(cell, id=f"{cell.id}-{digest(differences)[:6]}") for cell in cells]
    return cells


def _existing(keys: dict[str, Node], cell: Cell) -> Cell:
    """A cell for what exists already, to which the file's `base` and `packages` do not apply."""
    kind = "env" if "env" in keys else "image"
    for key in ("image", "base", "packages"):
        if key in keys and key != kind:
            raise keys[key].error(f"an `{kind}` is probed as it is, so it cannot take `{key}`.")
    cell = replace(cell, base=None, packages=())
    if kind == "env":
        return replace(cell, env=values.place(keys["env"], "env"))
    return replace(cell, image=settings.image(keys["image"]))


def _add(by_id: dict[str, Cell], cell: Cell, node: Node) -> None:
    earlier = by_id.get(cell.id)
    if earlier and replace(earlier, included=cell.included) != cell:
        raise node.error(f"two different cells have the id '{cell.id}'. Give one another `name`.")
    by_id[cell.id] = cell


def _limit(node: Node, count: int) -> None:
    if count > MOST_CELLS:
        raise node.error(f"the matrix has {count:,} cells, and the most is {MOST_CELLS:,}.")


def _slug(cell: Cell) -> str:
    words = [
        cell.framework,
        _word("", cell.version),
        _word("env", cell.env or AUTO),
        _word("image-", cell.image or AUTO),
        _word("cuda", cell.cuda),
        _word("cudnn", cell.cudnn),
        _word("py", cell.python),
    ]
    slug = "-".join(filter(None, words))
    return slug if len(slug) <= 100 else f"{slug[:93]}-{digest(slug)[:6]}"


def _word(prefix: str, value: Source) -> str:
    if value == AUTO:
        return ""
    text = f"{prefix}/{value.text}" if isinstance(value, LocalPath) else prefix + value
    return re.sub(r"[^a-z0-9.]+[.-]*", "-", text.lower()).replace("--", "-").strip("-")
