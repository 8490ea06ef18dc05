"""Resolves a project on one stack, moving as few of its pins as it can, and as little."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from cuda_matrix.catalog import frameworks
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.project import Need
from cuda_matrix.resolve import moving
from cuda_matrix.resolve.conflicts import RequirementsConflict
from cuda_matrix.resolve.query import Query
from cuda_matrix.support import versions
from cuda_matrix.tasks.predict.predictor import Predictor
from cuda_matrix.tasks.suggest.attempts import describe
from cuda_matrix.tasks.suggest.candidates import build_of
from cuda_matrix.tasks.suggest.upgrade import releases


@dataclass
class Fitting:
    # With the project's own pins.
    base: Cell
    # By name, the release of each package that must stay.
    kept: Mapping[str, str]
    predictor: Predictor
    # By name, the release that a package is moved to, and why.
    pinned: dict[str, tuple[str, str]] = field(default_factory=dict)
    # Those of them that the binaries ruled out.
    mended: set[str] = field(default_factory=set)
    # By name, why a package's pin had to go.
    _freed: dict[str, str] = field(default_factory=dict)

    @property
    def cell(self) -> Cell:
        held = {**{name: pin for name, (pin, _) in self.pinned.items()}, **self.kept}

        def edited(needs: Iterable[Need]) -> tuple[Need, ...]:
            is_open = (*held, *self._freed)
            return tuple(
                moving.freed(need) if need.name in is_open and need.is_movable else need
                for need in needs
            )

        project = self.base.project
        assert project
        own = [
            Need(name, f"{name}=={pin}", "--keep" * (name in self.kept))
            for name, pin in held.items()
        ]
        return replace(
            self.base,
            project=replace(project, needs=(*own, *edited(project.needs))),
            packages=tuple(replace(one, needs=edited(one.needs)) for one in self.base.packages),
        )

    def lock(self) -> Lock:
        """Raises UnavailableError if no pin that may move is to blame."""
        lock = self._freeing()
        if nearest := dict(self._nearest(lock)):
            self.pinned |= nearest
            with contextlib.suppress(UnavailableError):
                return self._lock()
            self.pinned = {name: pin for name, pin in self.pinned.items() if name not in nearest}
        return lock

    def _lock(self) -> Lock:
        return self.predictor.lock(self.cell, f"the project with {describe(self.base)}")

    def _freeing(self) -> Lock:
        while True:
            try:
                return self._lock()
            except RequirementsConflict as conflict:
                loose = (n for n in conflict.needs if n.is_movable and n.requirement.specifier)
                need = next((need for need in loose if need.name not in self._freed), None)
                if need is None:
                    raise
                others = [other.name for other in conflict.needs if other is not need]
                partner = " and ".join(others) or describe(self.base)
                self._freed[need.name] = f"it cannot be installed with {partner}"

    def _nearest(self, lock: Lock) -> Iterator[tuple[str, tuple[str, str]]]:
        """The resolver took the newest of each pin that gave way. A companion stays at that."""
        framework, now = frameworks.get(self.base.framework), releases(lock)
        needs = moving.for_python(self.base.requirements, versions.minor(lock.python))
        named = {need.name: need for need in needs if need.name in now and not need.requirement.url}
        floors = {
            name: need.pin
            for name, need in named.items()
            if need.pin
            and versions.parts(now[name]) > versions.parts(need.pin)
            and not moving.admits(need, now[name])
            and name not in (*self.pinned, *self.kept)
            and not (framework.tied.fullmatch(name) or frameworks.owner(name))
            and not name.startswith("nvidia-")
        }
        if not floors:
            return
        asked = {name for name, need in named.items() if not need.is_constraint}
        rest = sorted({*asked, build_of(framework.name, lock).package} - floors.keys())
        query = Query(
            (*(f"{n}>={pin}" for n, pin in floors.items()), *(f"{n}=={now[n]}" for n in rest)),
            versions.minor(lock.python),
            lowest="direct",
            wheels_only=(*moving.NEVER_BUILT, *floors),
            torch_index=lock.torch_index,
            places=self.base.places,
        )
        lowest = self.predictor.context.sources.uv.try_compile(query) or {}
        for name in floors.keys() & lowest.keys():
            reason = self._freed.get(name, f"it cannot be installed with {describe(self.base)}")
            yield name, (lowest[name].version, reason)
