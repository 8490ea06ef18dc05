"""Requirements that are folders on this machine."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from packaging.utils import canonicalize_name

from cuda_matrix.config.projects import files
from cuda_matrix.config.projects.found import Found
from cuda_matrix.model.project import Need


def descriptions(folder: Path, root: Path) -> list[Found]:
    """Its pyproject.toml, setup.cfg and setup.py."""
    kinds = (kind for kind in files.in_folder(folder) if kind[0] in files.OF_A_PACKAGE)
    return [files.read(paths[0], root, reader) for reader, paths in kinds]


def with_dependencies(needs: Iterable[Need], root: Path, seen: set[Path]) -> Iterator[Need]:
    """A folder's own are read here, where they can be, so that an axis can override them."""
    for need in needs:
        if not (need.path and need.path.is_dir()):
            yield need
        elif need.path not in seen:
            seen.add(need.path)
            yield from _of_folder(need, descriptions(need.path, root), root, seen)


def _of_folder(need: Need, found: list[Found], root: Path, seen: set[Path]) -> Iterator[Need]:
    name = canonicalize_name(next((one.name for one in found if one.name), need.name))
    whole = next((one for one in found if one.is_whole), None)
    extras = {extra: needs for one in found for extra, needs in one.extras.items()}
    requirement = need.requirement
    is_read = whole is not None and requirement.extras <= extras.keys()
    requirement.name = name
    building = tuple(text for one in found for text in one.build_needs)
    yield replace(need, name=name, text=str(requirement), build_needs=building, is_read=is_read)
    if whole and is_read:
        more = [one for extra in sorted(requirement.extras) for one in extras[extra]]
        yield from with_dependencies((n for n in whole.needs + more if n.name != name), root, seen)
