"""Resolves the user's requirements on a stack that is resolved already."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from cuda_matrix.catalog import frameworks, packages
from cuda_matrix.catalog.libraries import TOOLKIT_WHEEL
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.lock import BY_URL, LOCAL, Note
from cuda_matrix.model.project import Need
from cuda_matrix.resolve import conflicts, moving
from cuda_matrix.resolve.cuda import Supply
from cuda_matrix.resolve.indexes import PYTORCH_PACKAGES
from cuda_matrix.resolve.query import NoSolution, Pin, Pins, Query
from cuda_matrix.resolve.release import Release, never
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.resolve.uv import OLD_SETUPTOOLS
from cuda_matrix.support import secrets, trees, versions, workers

# A later major of these breaks a framework that did not know to refuse it.
FRAGILE = ("numpy", "protobuf")
FAR_BACK = timedelta(days=365)
BUILD_TOOLS = ("setuptools", "wheel", "packaging")
OF_PYTHON = re.compile(r"matching Python|requested Python version|no usable wheels")


class NoWheel(Exception):
    """Something does not exist for this Python, and the cell may have another."""

    def __init__(self, python: str) -> None:
        self.python = python


@dataclass
class Requirements:
    cell: Cell
    chosen: Release
    toolkit: Supply
    # The question that `stack` answers.
    base: Query
    stack: Pins
    sources: Sources
    has_other_pythons: bool
    notes: list[Note] = field(default_factory=list)
    # Those of FRAGILE that stay in the framework's major: all, unless a requirement insists.
    _fragile: tuple[str, ...] = FRAGILE

    def resolve(self) -> Pins:
        """They are today's, and move the framework's dependencies only if they must."""
        cuda, supplied = self.toolkit.version or "", {*self.toolkit.pins, *self.stack}
        needs = list(moving.needs_of(self.cell, self.chosen, cuda, supplied))
        axes = [need for need in needs if need.name in self.cell.package_axes]
        needs = moving.less_refused(needs, self._query(axes), self.sources)
        with tempfile.TemporaryDirectory() as folder:
            local = {need.name: need for need in needs if need.path}
            needs = [_for_uv(need, Path(folder)) for need in needs if not need.is_read]
            needs, best = self._newest(needs)
            needs += self._companions(needs, best)
            pins = self._held(needs, best)
        self._note_fallbacks(needs, pins)
        for name, pin in pins.items():
            pins[name] = replace(pin, index=BY_URL, url=_public(pin.url)) if pin.url else pin
        return pins | {name: Pin(name, "0", LOCAL, None, None, None, True) for name in local}

    def build_tools(self, pins: Pins) -> Pins:
        """What the builds ask for, less what the cell has, which they must be built against."""
        asked = [Requirement(text) for need in self.cell.requirements for text in need.build_needs]
        own = pins.keys() - set(BUILD_TOOLS)
        more = [str(one) for one in asked if canonicalize_name(one.name) not in own]
        query = Query(
            (*BUILD_TOOLS, *more),
            self.base.python,
            overrides=tuple(map(never, sorted(own))),
            wheels_only=moving.NEVER_BUILT,
            places=self.cell.places,
        )
        old = replace(query, constraints=(OLD_SETUPTOOLS,))
        return self.sources.uv.try_compile(old) or self.sources.uv.compile(query)

    def _query(self, needs: Sequence[Need], constraints: Sequence[str] = ()) -> Query:
        named = {need.name for need in needs if need.requirement.specifier}
        fragile = [self.stack[name] for name in self._fragile if name in self.stack.keys() - named]
        of_nvidia = [p for p in self.stack.values() if p.name.startswith("nvidia-")]
        read = [need.name for need in self.cell.requirements if need.is_read]
        build = self.chosen.build
        return replace(
            self.base,
            # uv gives way on the later ones first.
            requirements=(*(n.text for n in needs if not n.is_constraint), *self.base.requirements),
            constraints=(
                *(f"{n.name}{n.requirement.specifier}" for n in needs if n.is_constraint),
                *(f"{pin.name}<{versions.major(pin.version) + 1}" for pin in fragile),
                *(str(pin) for pin in of_nvidia if pin.name not in named),
                *(cap for name, cap in self._caps().items() if name not in named),
                *constraints,
            ),
            # A URL in a lock applies to whatever asks for that name.
            overrides=(
                *self.base.overrides,
                *map(never, read),
                *(need.text for need in needs if need.is_constraint and need.requirement.url),
            ),
            wheels_only=(*moving.NEVER_BUILT, build.binary),
            places=self.cell.places,
            for_builds=(
                *("packaging", "wheel"),
                *(str(self.stack[name]).partition("+")[0] for name in (build.package, "numpy")),
            ),
        )

    def _caps(self) -> dict[str, str]:
        """A companion that no longer names its framework's release would be taken for any."""
        own = [p for p in packages.known().values() if p.framework == self.chosen.framework.name]
        return {
            package.name: f"{package.name}<{versions.following(versions.cut(release, 3))}"
            for package in own
            for span, release in package.releases.items()
            if span.last and self.chosen.version in span
        }

    def _newest(self, needs: list[Need]) -> tuple[list[Need], Pins]:
        """With only what must be held. Raises UnavailableError, naming the conflict."""

        def fails(some: Sequence[Need]) -> bool:
            return self.sources.uv.try_compile(self._query(some)) is None

        left_out = []
        while True:
            try:
                pins = self.sources.uv.compile(self._query(needs))
                break
            except NoSolution as refusal:
                if rest := self._less_fragile(refusal, needs):
                    pins = rest
                    break
                if self.has_other_pythons and OF_PYTHON.search(refusal.output):
                    raise NoWheel(self.base.python) from refusal
                guilty = conflicts.guilty(needs, refusal, fails)
                # conda may have a release that the index lacks, or mean another package.
                optional = next((need for need in guilty if need.is_optional), None)
                if optional is None:
                    raise self._conflict(guilty) from refusal
                left_out.append(optional.text)
                loose = [moving.freed(optional)] * bool(optional.requirement.specifier)
                needs = [need for need in needs if need is not optional] + loose
        if left_out:
            text = f"these are conda's, and the index has no such release: {', '.join(left_out)}"
            self.notes.append(Note("not-on-index", text))
        return needs, pins

    def _less_fragile(self, refusal: NoSolution, needs: list[Need]) -> Pins | None:
        """The answer, if only our own caps stood in its way."""
        held = self._fragile
        self._fragile = tuple(name for name in held if name not in refusal.output)
        pins = self.sources.uv.try_compile(self._query(needs))
        self._fragile = self._fragile if pins else held
        return pins

    def _conflict(self, guilty: list[Need]) -> Exception:
        query = self._query(guilty)
        alone = replace(
            query,
            requirements=tuple(need.text for need in guilty),
            constraints=(),
            overrides=(),
            torch_index=None,
        )
        framework = f"{self.chosen} on Python {query.python} ({self.cell.where})"
        for asked, partner in ((alone, None), (query, framework)):
            try:
                self.sources.uv.compile(asked)
            except NoSolution as refusal:
                return conflicts.error(guilty, partner, refusal)
        return conflicts.error(guilty, framework, NoSolution("the resolver gave no reason."))

    def _companions(self, needs: list[Need], best: Pins) -> list[Need]:
        """What came in through others, and must be asked for by name to be the right build."""
        names = [name for name in PYTORCH_PACKAGES if name in best and self.base.torch_index]
        # They ask through the toolkit's metapackage, which is itself kept out.
        query = self._query(needs)
        open_to_it = tuple(pin for pin in query.overrides if pin != never(TOOLKIT_WHEEL))
        major = f"{TOOLKIT_WHEEL}=={versions.major(self.toolkit.version or '')}.*"
        through = replace(query, overrides=open_to_it, constraints=(major,))
        if TOOLKIT_WHEEL in (asked := self.sources.uv.try_compile(through) or {}):
            names += sorted(asked.keys() & self.toolkit.pins.keys())
        return [Need(name, name, is_movable=True) for name in names]

    def _held(self, needs: list[Need], best: Pins) -> Pins:
        named = {need.name for need in needs}
        newest = [
            str(best[name]).partition("+")[0]
            for name in sorted(named & best.keys() - self.stack.keys())
            if not (best[name].url or best[name].version == "0")
        ]
        # A bare name that the framework has too is satisfied as it is.
        free = {need.name for need in needs if need.requirement.specifier or need.requirement.url}
        held = [str(pin) for name, pin in self.stack.items() if name not in free]
        for some in (held, [pin for pin in held if pin.startswith(FRAGILE)]):
            if pins := self.sources.uv.try_compile(self._query(needs, [*newest, *some])):
                return dict(pins)
        return dict(self.sources.uv.compile(self._query(needs)))

    def _note_fallbacks(self, needs: list[Need], pins: Pins) -> None:
        """Far is a year before both its newest release and the framework's."""
        then = self.stack[self.chosen.build.binary].uploaded
        bound = {need.name for need in needs if need.requirement.specifier}
        bare = (need for need in needs if need.name not in bound and not need.is_constraint)
        found = [pins[n.name] for n in bare if n.name in pins and not frameworks.owner(n.name)]
        old = [p for p in found if p.uploaded and then and p.uploaded < then - FAR_BACK]
        old = [pin for pin in dict.fromkeys(old) if pin.name not in self.stack]

        def newest(pin: Pin) -> Pin | None:
            return self.sources.uv.newest(pin.name, "", python=self.base.python)

        for pin, last in zip(old, workers.each(newest, old), strict=True):
            if last and last.uploaded and pin.uploaded and pin.uploaded < last.uploaded - FAR_BACK:
                text = (
                    f"{pin.name} is only {pin.version}, of {pin.uploaded.year}: no later release "
                    f"suits this cell, and the newest is {last.version}"
                )
                self.notes.append(Note("fell-back", text))


def _for_uv(need: Need, folder: Path) -> Need:
    """A folder is copied, since asking a setup.py for its dependencies writes beside it."""
    if need.path is None:
        return need
    place = trees.copy(need.path, folder / need.name) if need.path.is_dir() else need.path
    return replace(need, text=f"{moving.freed(need).text} @ {place.as_uri()}")


def _public(url: str) -> str:
    """A login over SSH is no secret."""
    return url if "ssh://" in url else secrets.hide_credentials(url)
