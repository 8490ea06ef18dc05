"""Goes through the ranked stacks until one works."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cuda_matrix.analysis.gpu_code import CANNOT_RUN, JIT, NATIVE
from cuda_matrix.catalog import predictions
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.result import AXES, VERDICTS, Result
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.predictor import Predictor
from cuda_matrix.tasks.suggest.attempts import Attempts, describe
from cuda_matrix.tasks.suggest.candidates import Candidates
from cuda_matrix.tasks.suggest.constraints import Constraints
from cuda_matrix.tasks.suggest.ranking import Ranking

# Runs a cell on this machine's GPUs.
Run = Callable[[Cell, Lock | None], list[Result]]


@dataclass(frozen=True)
class Solution:
    cell: Cell
    # None for the environment that is installed.
    lock: Lock | None
    result: Result


@dataclass
class Search:
    wish: Constraints
    predictor: Predictor
    # None where there is no GPU to confirm on.
    run: Run | None
    attempts: Attempts
    # How many stacks may be installed.
    tries: int
    out_of_tries: bool = False
    # The versions that the user has, as far as they were looked at.
    now: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys(AXES))

    def find(self) -> Solution | None:
        """Raises a CellError if the network, the disk or the GPU's state would spoil every try."""
        if found := self._installed():
            return found
        kept, machine, sources = self.wish.kept, self.predictor.machine, self.predictor.sources
        if obstacle := tables.obstacle(machine, kept.get("cuda"), kept.get("cudnn")):
            self.attempts.set_aside("every stack", "tables", f"{obstacle}. {obstacle.advice}")
            return None
        sources.require_an_index()
        start = self.now if kept and self.now["version"] else {}
        candidates = Candidates(self.wish, machine, sources, start)
        return self._first(Ranking(candidates, self.predictor, self.attempts, bool(self.run)))

    def _installed(self) -> Solution | None:
        """No change is the smallest."""
        python, cell = self.wish.python, self.wish.installed
        self.now["python"] = python.version
        self.now["version"] = python.framework_version(self.wish.framework.name)
        prediction = self.predictor.predict(cell, None) if cell and self.wish.kept else None
        if prediction:
            self.now |= {axis: found for axis, found in prediction.resolved.items() if found}
        self.wish = self.wish.settled(self.now)
        if cell and prediction and self.wish.allows(self.now):
            return self._try(cell, None, prediction)
        return None

    def _first(self, ranking: Ranking) -> Solution | None:
        core, slow = predictions.traits(self.wish.framework.name).core, []
        for count, (cell, lock) in enumerate(ranking):
            if count == self.tries:
                self.out_of_tries = True
                break
            prediction = self.predictor.predict(cell, lock)
            if not prediction.evidence:
                raise _trouble(cell, lock, prediction)
            if any(
                core.fullmatch(x["part"]) and x["prediction"] != NATIVE for x in prediction.evidence
            ):
                ranking.give_up_on(cell, lock)
            if prediction.verdict == JIT and self.run:
                slow.append((cell, lock, prediction))
            elif found := self._try(cell, lock, prediction):
                return found
        # Compiling PTX can take many minutes, so these come last.
        return next((found for candidate in slow if (found := self._try(*candidate))), None)

    def _try(self, cell: Cell, lock: Lock | None, result: Result) -> Solution | None:
        by = "binaries"
        if self.run and result.verdict != CANNOT_RUN:
            by, result = "run", min(self.run(cell, lock), key=lambda r: VERDICTS.index(r.verdict))
        if result.verdict in ("pass", NATIVE):
            return Solution(cell, lock, result)
        # The user's own environment may be past probing, and a fresh one fine.
        if result.verdict in ("error", "untested") and lock and result.cause != "jit-timeout":
            raise _trouble(cell, lock, result)
        self.attempts.set_aside(describe(cell, lock), by, result.reason)
        return None


def _trouble(cell: Cell, lock: Lock, result: Result) -> InfrastructureError:
    return InfrastructureError(
        result.cause, f"{describe(cell, lock)}: {result.reason}", result.advice
    )
