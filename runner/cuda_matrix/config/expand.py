"""Expands the `matrix:` key: the cross product, less `exclude`, plus `include`."""

import itertools
import math
import re
from dataclasses import dataclass, replace
from typing import Any

from cuda_matrix.config import settings, values
from cuda_matrix.config.document import Node
from cuda_matrix.config.features import features
from cuda_matrix.config.readers import Reader, Section, listed, one_or_more
from cuda_matrix.model.cell import Cell, LocalPath, Match, Source
from cuda_matrix.model.matching import MatchIndex
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.versions import AUTO

MOST_CELLS = 100_000


@dataclass(frozen=True)
class Axis:
    # Its key in `Cell.axes`, and what stands before its value in a cell's id.
    name: str
    word: str
    reader: Reader[Any]
    description: str


# The keys of `matrix:` beside `framework`, which gives both the framework and its version.
AXIS_KEYS = {
    "cuda": Axis("cuda", "cuda", values.source, "A version, auto, or {path: FOLDER}"),
    "cudnn": Axis("cudnn", "cudnn", values.source, "A version, auto, or {path: FOLDER}"),
    "python": Axis("python", "py", values.version, "3.6 or newer, or auto"),
}
# What the file sets for every cell, and an `include` entry may set for its own.
PER_CELL: dict[str, Reader[Any]] = {
    "base": settings.base.about("The image to build on; may use {{ cuda }} and the like"),
    "packages": settings.packages.about("More requirements to install"),
    "checks": settings.checks.about("Your own commands, run in every cell"),
    "features": features.about("Features and GPU packages to require, or to skip"),
    "strict": values.boolean.about("A known issue fails the cell", Cell.strict),
}


def _values(reader: Reader[Any], description: str) -> Reader[tuple[Any, ...]]:
    def read(node: Node, key: str) -> tuple[Any, ...]:
        if not (found := values.several(reader)(node, key)):
            raise node.error(f"{key} lists nothing. Give it a value, or leave the key out.")
        return found

    return Reader(read, one_or_more(reader.schema)).about(description)


def axis_readers() -> dict[str, Reader[Any]]:
    frameworks = _values(values.framework, "cublas is no framework; ==VERSION may follow")
    return {"framework": frameworks} | {
        k: _values(a.reader, a.description) for k, a in AXIS_KEYS.items()
    }


def match(what: str) -> Reader[Match]:
    section = Section(what, axis_readers() | {"name": _values(values.name, "A cell's id")})

    def read(node: Node, _: str) -> Match:
        if not (keys := section.read(node)):
            raise node.error(f"{what} is empty, so it would match every cell.")
        axes = {axis.name: keys[key] for key, axis in AXIS_KEYS.items() if key in keys}
        return Match(keys.get("framework", ()), axes, keys.get("name", ()))

    return Reader(read, section.schema)


def sections() -> tuple[Section, Section]:
    """Of `matrix:`, and of an entry of its `include`."""
    existing: dict[str, Reader[Any]] = {
        "name": values.name.about("The cell's id"),
        "env": values.local_path.about("An environment that exists already"),
        "image": settings.image.about("An image, probed as it is"),
    }
    entry = Section("an include entry", axis_readers() | existing | PER_CELL)
    lists: dict[str, Reader[Any]] = {
        "exclude": listed(match("an exclude entry")).about("Cells to drop from the cross product"),
        "include": listed(Reader(lambda node, _: node, entry.schema)).about("Cells to add"),
    }
    return Section("matrix", axis_readers() | lists), entry


def expand(node: Node, common: Cell, warnings: list[str]) -> tuple[Cell, ...]:
    """`common` holds what the file sets for every cell."""
    matrix, include = sections()
    keys, nodes = matrix.read(node), matrix.nodes(node)
    cells = _product(node, keys, common) if keys.keys() & axis_readers() else []
    unwanted, used = MatchIndex(keys.get("exclude", ())), set[int]()
    by_id: dict[str, Cell] = {}
    for cell in cells:
        used.update(accepting := unwanted.accepting(cell))
        if not accepting:
            _add(by_id, cell, node)
    for number, entry in enumerate(nodes["exclude"].items() if "exclude" in nodes else ()):
        if number not in used:
            warnings.append(f"{entry.where}: this exclude entry matches no cell.")
    for entry in keys.get("include", ()):
        for cell in _include(entry, include, common):
            _add(by_id, cell, entry)
        _limit(node, len(by_id))
    if not by_id:
        why = "every cell is excluded" if cells else "list a `framework`, a `cuda` or an `include`"
        raise node.error(f"the matrix has no cells: {why}.")
    return tuple(by_id.values())


def _product(node: Node, keys: dict[str, Any], common: Cell) -> list[Cell]:
    frameworks = keys.get("framework", [(Cell.framework, AUTO)])
    axes = {axis.name: keys[key] for key, axis in AXIS_KEYS.items() if key in keys}
    _limit(node, math.prod(map(len, [frameworks, *axes.values()])))
    cells = []
    for (name, version), *point in itertools.product(frameworks, *axes.values()):
        chosen = {"version": version, **dict(zip(axes, point, strict=True))}
        cell = replace(common, framework=name, axes={a: v for a, v in chosen.items() if v != AUTO})
        cells.append(replace(cell, id=_slug(cell)))
    return cells


def _include(node: Node, section: Section, common: Cell) -> list[Cell]:
    nodes, cell = section.nodes(node), replace(common, included=True)
    if kind := next((key for key in ("env", "image") if key in nodes), None):
        # The file's own `base` and `packages` do not apply to what exists already.
        cell = replace(cell, base=None, packages=())
        for key in ("image", "base", "packages"):
            if key in nodes and key != kind:
                raise nodes[key].error(
                    f"an `{kind}` is probed as it is, so it cannot take `{key}`."
                )
    keys = section.read(node)
    cell = replace(cell, **{key: keys[key] for key in ("env", "image", *PER_CELL) if key in keys})
    cells = _product(node, keys, cell)
    if cell.image and any(one.folders for one in cells):
        raise node.error("an `image` is probed as it is, so it cannot take a `path`.")
    if "name" in keys:
        if len(cells) > 1:
            raise nodes["name"].error(
                f"one name cannot serve the {len(cells)} cells of this entry."
            )
        return [replace(cells[0], id=keys["name"])]
    differences = [
        keys[key] for key in PER_CELL if key in keys and keys[key] != getattr(common, key)
    ]
    if differences:
        return [replace(cell, id=f"{cell.id}-{digest(differences)[:6]}") for cell in cells]
    return cells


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
        *(_word(axis.word, cell[axis.name]) for axis in AXIS_KEYS.values()),
    ]
    slug = "-".join(filter(None, words))
    return slug if len(slug) <= 100 else f"{slug[:93]}-{digest(slug)[:6]}"


def _word(prefix: str, value: Source) -> str:
    if value == AUTO:
        return ""
    text = f"{prefix}/{value.text}" if isinstance(value, LocalPath) else prefix + value
    return re.sub(r"[^a-z0-9.]+[.-]*", "-", text.lower()).replace("--", "-").strip("-")
