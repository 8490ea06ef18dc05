"""Goes through the ranked stacks until one works."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cuda_matrix.analysis.wording import word
from cuda_matrix.model.cell import AXES, Cell
from cuda_matrix.model.enums import Cause, Prediction, Verdict
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.result import LABELS, EvidenceEntry, Result
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.hardware import Hardware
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
    constraints: Constraints
    predictor: Predictor
    # None where there is no GPU to confirm on.
    run: Run | None
    attempts: Attempts
    # How many stacks may be looked at.
    tries: int
    # Further GPUs that the stack must suit.
    others: Sequence[Hardware] = ()
    out_of_tries: bool = False
    # The versions that the user has, as far as they were looked at.
    now: dict[str, str | None] = field(default_factory=lambda: dict.fromkeys(AXES))

    def find(self) -> Solution | None:
        """Raises a CellError if the network, the disk or the GPU's state would spoil every try."""
        if found := self._installed():
            return found
        if self.is_ruled_out():
            return None
        start = self.now if self.constraints.kept and self.now["version"] else {}
        sources = self.predictor.context.sources
        candidates = Candidates(self.constraints, self.predictor.hardware, sources, start)
        return self._first(Ranking(candidates, self.predictor, self.attempts, bool(self.run)))

    def is_ruled_out(self) -> bool:
        """By what is kept. Raises a CellError if there is no index to search."""
        kept, hardware = self.constraints.kept, self.predictor.hardware
        if obstacle := tables.obstacle(hardware.facts(kept.get("cuda"), kept.get("cudnn"))):
            self.attempts.set_aside("every stack", "tables", f"{obstacle}. {word(obstacle.advice)}")
            return True
        self.predictor.context.sources.require_an_index()
        return False

    def predict(self, cell: Cell, lock: Lock | None, ranking: Ranking | None = None) -> Result:
        """On the GPU that it suits least. The ranking learns of a framework that is at fault."""
        each = (replace(self.predictor, hardware=one) for one in self.others)
        results = [predictor.predict(cell, lock) for predictor in (self.predictor, *each)]
        result = min(results, key=lambda one: list(Prediction).index(Prediction(one.status)))
        if lock and not result.evidence:
            raise _error(cell, lock, result)
        core = self.constraints.framework.binaries.core
        if ranking and lock and any(core.fullmatch(x["part"] or "") for x in against(result)):
            ranking.give_up_on(cell, lock)
        return result

    def _installed(self) -> Solution | None:
        """No change is the smallest."""
        python, cell = self.constraints.python, self.constraints.installed
        self.now["python"] = python.version
        self.now["version"] = python.framework_version(self.constraints.framework.name)
        prediction = self.predict(cell, None) if cell and self.constraints.kept else None
        if prediction:
            self.now |= {axis: found for axis, found in prediction.versions.items() if found}
        self.constraints = self.constraints.settled(self.now)
        if cell and prediction and self.constraints.allows(self.now):
            return self.confirm(cell, None, prediction)
        return None

    def _first(self, ranking: Ranking) -> Solution | None:
        slow = []
        for count, (cell, lock) in enumerate(ranking):
            if count == self.tries:
                self.out_of_tries = True
                break
            prediction = self.predict(cell, lock, ranking)
            if prediction.prediction == Prediction.JIT and self.run:
                slow.append((cell, lock, prediction))
            elif found := self.confirm(cell, lock, prediction):
                return found
        # Compiling PTX can take many minutes, so these come last.
        return next((found for candidate in slow if (found := self.confirm(*candidate))), None)

    def confirm(self, cell: Cell, lock: Lock | None, result: Result) -> Solution | None:
        by = "binaries"
        if self.run and result.prediction != Prediction.CANNOT_RUN:
            by, result = "run", min(self.run(cell, lock), key=lambda r: LABELS.index(r.label))
        if result.status == Verdict.PASS or (
            by == "binaries" and result.evidence and not against(result)
        ):
            return Solution(cell, lock, result)
        # The user's own environment may be past probing, and a fresh one fine.
        if (
            result.verdict in (Verdict.ERROR, Verdict.UNTESTED)
            and lock
            and result.cause != Cause.JIT_TIMEOUT
        ):
            raise _error(cell, lock, result)
        self.attempts.set_aside(describe(cell, lock), by, result.reason)
        return None


def against(result: Result) -> list[EvidenceEntry]:
    """Of a prediction. A package that could not be judged is said, and stands in no one's way."""
    return [
        item
        for item in result.evidence
        if item["prediction"] != Prediction.NATIVE
        and not (item["prediction"] == Prediction.UNKNOWN and "package" in item)
    ]


def _error(cell: Cell, lock: Lock, result: Result) -> InfrastructureError:
    return InfrastructureError(
        result.cause, f"{describe(cell, lock)}: {result.reason}", result.advice
    )
