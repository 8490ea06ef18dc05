"""Looks for the smallest change after which a whole project works."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cuda_matrix.config import pinned
from cuda_matrix.model.cell import AXES, Cell
from cuda_matrix.model.enums import Prediction
from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.project import Project
from cuda_matrix.model.result import Result
from cuda_matrix.resolve.conflicts import RequirementsConflict
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.tasks.suggest import upgrade
from cuda_matrix.tasks.suggest.attempts import describe
from cuda_matrix.tasks.suggest.candidates import Candidates, build_of
from cuda_matrix.tasks.suggest.constraints import INSTALLED
from cuda_matrix.tasks.suggest.fitting import Fitting
from cuda_matrix.tasks.suggest.ranking import Candidate, Ranking
from cuda_matrix.tasks.suggest.search import Search, Solution, against
from cuda_matrix.tasks.suggest.upgrade import Upgrade

# With these, a stack is not one that a list of requirements could install.
NOT_AS_PINNED = ("overridden-pin", "not-vendor-build")


@dataclass
class ProjectSearch:
    search: Search
    # The project with its checks, and no axis.
    base: Cell
    # How many stacks each package has ruled out.
    blame: Counter[str] = field(default_factory=Counter)
    # By name, the release of each package that must stay.
    kept: dict[str, str] = field(default_factory=dict)
    # The project as it is, and what is wrong with it.
    _before: Lock | None = None
    _fault: str = ""
    _tried: set[tuple[str | None, str]] = field(default_factory=set)

    @property
    def _project(self) -> Project:
        assert self.base.project
        return self.base.project

    def find(self) -> tuple[Solution, Upgrade] | None:
        search, as_it_is = self.search, pinned.completed(self.base)
        if search.constraints.names_python and not self._project.python:
            as_it_is = as_it_is.with_axes(
                {"python": versions.minor(search.constraints.python.version)}
            )
        self._begin(as_it_is)
        is_allowed = self._before and search.constraints.allows(search.now)
        if is_allowed and (found := self._fit(as_it_is)):
            return found
        if search.is_ruled_out():
            return None
        kept, python = search.constraints.kept, search.now["python"]
        if python and "python" not in kept:
            found = self._among({**kept, "python": versions.minor(python)})
            if found:
                return found
        return self._among(kept)

    def _begin(self, cell: Cell) -> None:
        search, project = self.search, self._project
        search.now = {axis: getattr(project, axis) for axis in AXES}
        try:
            self._before = search.predictor.lock(cell, "the project as it is")
            search.now = self._before.versions
        except UnavailableError as absence:
            self._fault = "the project cannot be installed as it is"
            search.attempts.set_aside("the project as it is", "index", absence.reason)
        search.constraints = search.constraints.settled(search.now)
        now = upgrade.releases(self._before) | {
            n.name: n.pin for n in project.needs if n.pin and "*" not in n.text
        }
        for name, version in search.constraints.packages.items():
            if version == INSTALLED and name not in now:
                raise UsageError(
                    f"--keep {name}: {project.text} has no release of it. "
                    f"Check the name, or give one, as in {name}==VERSION."
                )
            self.kept[name] = now[name] if version == INSTALLED else version

    def _among(self, kept: dict[str, str]) -> tuple[Solution, Upgrade] | None:
        search, count = self.search, 0
        sources, constraints = (
            search.predictor.context.sources,
            replace(search.constraints, kept=kept),
        )
        start = search.now if search.now["version"] else {}
        candidates = Candidates(constraints, search.predictor.hardware, sources, start)
        ranking = Ranking(candidates, search.predictor, search.attempts, with_jit=False)
        for cell, lock in self._in_order(ranking):
            if (lock.version, lock.cuda) in self._tried:
                continue
            alone = search.predict(cell, lock, ranking)
            if against(alone):
                search.attempts.set_aside(describe(cell, lock), "binaries", alone.reason)
                continue
            if (count := count + 1) > search.tries:
                search.out_of_tries = True
                break
            axes = {**cell.axes, "version": (lock.version or "").partition("+")[0]}
            axes["python"] = kept.get("python") or self._nearest_python(cell, lock)
            if found := self._fit(replace(self.base, id=cell.id).with_axes(axes)):
                return found
        return None

    def _in_order(self, ranking: Ranking) -> Iterator[Candidate]:
        """A build from an index that the project does not use yet is one change more."""
        later, uses_index = [], bool(self._before and self._before.torch_index)
        for cell, lock in ranking:
            if any(note.kind in NOT_AS_PINNED for note in lock.notes):
                continue
            if lock.torch_index and not uses_index:
                later.append((cell, lock))
            else:
                yield cell, lock
        yield from later

    def _nearest_python(self, cell: Cell, lock: Lock) -> str:
        sources, own = self.search.predictor.context.sources, self.search.now["python"]
        binary, minor = build_of(cell.framework, lock).binary, versions.parts(own or lock.python)[1]
        offered = sorted(sources.pythons, key=lambda one: abs(versions.parts(one)[1] - minor))
        pin, index = f"=={upgrade.releases(lock)[binary]}", lock.torch_index
        others = (one for one in offered if not (own and versions.agree(own, one)))
        fitting = (
            one for one in others if sources.uv.newest(binary, pin, python=one, torch_index=index)
        )
        return next(fitting, versions.minor(lock.python))

    def _fit(self, cell: Cell) -> tuple[Solution, Upgrade] | None:
        """Moves each package that the binaries rule out, if another release of it would do."""
        search, fitting = self.search, Fitting(cell, self.kept, self.search.predictor)
        while True:
            try:
                lock = fitting.lock()
            except UnavailableError as absence:
                guilty = absence.needs if isinstance(absence, RequirementsConflict) else ()
                self.blame.update(
                    {need.name for need in guilty if not need.is_movable}
                    or {need.name for need in guilty}
                )
                search.attempts.set_aside(describe(cell), "index", absence.reason)
                return None
            result = search.predict(fitting.cell, lock)
            self._fault = self._fault or _fault(result)
            if not self._mend(result, fitting):
                break
        self._tried.add((lock.version, lock.cuda))
        solution = search.confirm(fitting.cell, lock, result)
        if solution is None:
            self.blame.update(
                {item["package"] or "" for item in against(result) if "package" in item}
            )
            self._fault = self._fault or search.attempts.made[-1].reason.rstrip(".")
            return None
        fault = self._fault or "it is what --keep asks for"
        return solution, upgrade.between(
            self._project, self._before, cell, lock, fitting.pinned, fault
        )

    def _mend(self, result: Result, fitting: Fitting) -> bool:
        """Whether there is another release to try of every package that is at fault."""
        cures = {}
        for item in against(result):
            name, release = item.get("package"), item.get("would_do")
            if not (name and release) or name in self.kept or name in fitting.mended:
                return False
            cures[name] = release, f"{item['part']} {item['detail']}"
        fitting.pinned |= cures
        fitting.mended |= cures.keys()
        return bool(cures)


def _fault(result: Result) -> str:
    """The first that moving one package could not mend."""
    faults = (item for item in against(result) if not item.get("would_do"))
    worst = min(faults, key=lambda item: item["prediction"] != Prediction.CANNOT_RUN, default=None)
    return f"{worst['part']} {worst['detail']}" if worst else ""
