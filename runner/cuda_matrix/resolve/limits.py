"""Which Python and which release of the framework a cell's requirements leave to choose from."""

import math
from collections.abc import Sequence

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.config.projects.combine import allows
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.project import Need
from cuda_matrix.resolve import moving
from cuda_matrix.resolve.query import Query
from cuda_matrix.resolve.release import Limits, pythons_for
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions, workers
from cuda_matrix.support.versions import AUTO

# On the newest Pythons, a project's other dependencies would fail before its framework does.
YEARS_TO_SETTLE = 2
# Naming none as wheels only would mean all.
ANY_MAY_BE_SOURCE = (":none:",)


def of(cell: Cell, sources: Sources) -> Limits:
    pythons = pythons_for(cell, sources)
    needs = [need for need in cell.requirements if _is_plain(need, cell)]
    if not needs:
        return Limits(pythons)
    project, framework = cell.project, frameworks.get(cell.framework)
    if project:
        # The nearest to its own, and rather a later one.
        own = versions.parts(project.python or pythons[0])[1] - YEARS_TO_SETTLE * (
            not project.python
        )
        pythons.sort(key=lambda p: (versions.parts(p)[1] < own, abs(versions.parts(p)[1] - own)))
    is_moved = moving.has_moved(cell, cell.version)
    freed = {
        n.name for n in needs if is_moved and n.is_movable and framework.tied.fullmatch(n.name)
    }
    staying = [need for need in needs if not (frameworks.owner(need.name) or need.name in freed)]
    texts = [moving.untagged(need).text for need in staying if not need.is_optional]
    ranks = by_wheels(pythons, texts, cell, sources)
    pythons, hopeful = list(ranks), [python for python in ranks if ranks[python] < math.inf]
    releases = _releases(cell, needs, hopeful or pythons, sources) if cell.version == AUTO else ""
    return Limits(pythons, releases, hopeful)


def by_wheels(
    pythons: list[str], texts: Sequence[str], cell: Cell, sources: Sources
) -> dict[str, float]:
    """How many of these have no wheel for each: first those that the project allows, by that."""

    def rank(python: str) -> tuple[bool, float]:
        query = Query(
            tuple(texts),
            python,
            dependencies=False,
            wheels_only=ANY_MAY_BE_SOURCE,
            places=cell.places,
        )
        pins = sources.uv.try_compile(query) if texts else {}
        lacking = math.inf if pins is None else sum(pin.is_source for pin in pins.values())
        return bool(cell.project and not allows(cell.project.pythons, python)), lacking

    if len(pythons) == 1:
        return dict.fromkeys(pythons, 0)
    ranks = dict(zip(pythons, workers.each(rank, pythons), strict=True))
    return {python: ranks[python][1] for python in sorted(pythons, key=ranks.__getitem__)}


def _is_plain(need: Need, cell: Cell) -> bool:
    is_overridden = need.is_movable and need.name in cell.package_axes
    is_of_cuda = libraries.comes_with_cuda(need.name)
    return not (need.path or need.requirement.url or is_of_cuda or is_overridden)


def _releases(cell: Cell, needs: list[Need], pythons: list[str], sources: Sources) -> str:
    """Those that the project allows, up to the one that pip would give it."""
    name, movable = cell.framework, [moving.untagged(n) for n in needs if n.is_movable]
    if not movable or frameworks.get(name).native_only:
        return ""
    own = [n for n in moving.for_python(movable, pythons[0]) if frameworks.owner(n.name) == name]
    allowed = [str(need.requirement.specifier) for need in own if need.name != "jaxlib"]
    others = [need for need in movable if not need.is_optional or need.pin]
    for python in pythons[:3]:
        query = Query(
            (*(need.text for need in others if not need.is_constraint), *[name] * (not own)),
            python,
            constraints=tuple(need.text for need in others if need.is_constraint),
            wheels_only=moving.NEVER_BUILT,
            places=cell.places,
        )
        pins = sources.uv.try_compile(query) or {}
        if found := [p for p in pins.values() if p.name in frameworks.get(name).distributions()]:
            allowed.append(f"<={versions.cut(found[0].version, 3)}")
            break
    return ",".join(filter(None, allowed))
