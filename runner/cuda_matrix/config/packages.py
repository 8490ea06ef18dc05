"""The keys that say what to install beside the framework: `project` and `packages`."""

import os
import re
from dataclasses import replace

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.config import values
from cuda_matrix.config.document import Node
from cuda_matrix.config.readers import TEXT, one_or_more, reads
from cuda_matrix.model.project import Needs, Project


@reads(TEXT)
def project(node: Node, key: str) -> Project:
    from cuda_matrix.config.projects import combine

    place = values.local_path(node, key)
    if not place.path.exists():
        raise node.error(f"there is no {place.text}.")
    found = combine.read(place.path, place.text)
    if not (found.taken or found.framework):
        raise node.error(f"{place.text} has no file that lists requirements. Name one.")
    return found


@reads(one_or_more(TEXT))
def packages(node: Node, _: str) -> tuple[Needs, ...]:
    return tuple(dict.fromkeys(map(_entry, node.items())))


def _entry(node: Node) -> Needs:
    """What a line of a requirements file may hold."""
    from cuda_matrix.config.projects import local, pip
    from cuda_matrix.config.projects.found import Found

    text, file = node.text("a package"), node.file.absolute()
    found = Found(file, file.parent)
    where = found.at(node.line)
    pip.read_line(found, text, where, file.parent)
    if found.unread:
        raise node.error(found.unread[0].removeprefix(f"{where}: ").rstrip(".") + ".")
    own = [replace(n, is_movable=False) if n.where == where else n for n in found.needs]
    for need in (need for need in own if not need.is_movable):
        if need.name == libraries.TOOLKIT_WHEEL or libraries.family_of_wheel(need.name):
            raise node.error(
                f"{need.name} would change the cell's label. Set `cuda` or `cudnn`, or make it an "
                "axis under `matrix: packages:`."
            )
    try:
        text = str(Requirement(text))
    except InvalidRequirement:
        text = os.path.normpath(text) if own[:1] and own[0].path else text
    return Needs(text, tuple(local.with_dependencies(own, file.parent, set())), (*found.places,))


def axis_name(name: str, node: Node) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?", name, re.ASCII):
        raise node.error(f"'{name}' is not a package's name.")
    name = canonicalize_name(name)
    family = libraries.family_of_wheel(name)
    if family in ("cudart", "cudnn") or name == libraries.TOOLKIT_WHEEL or frameworks.owner(name):
        key = "cudnn" if family == "cudnn" else "framework" if frameworks.owner(name) else "cuda"
        raise node.error(f"{name} has an axis of its own: `{key}`.")
    return name
