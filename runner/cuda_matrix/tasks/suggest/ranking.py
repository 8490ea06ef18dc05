"""Resolves the candidates, drops those that the tables rule out, and puts the rest in order."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cuda_matrix.analysis import compatibility
from cuda_matrix.catalog.frameworks import Build
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.errors import CellError, UnavailableError
from cuda_matrix.model.lock import Lock
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO, Span
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.predictor import Predictor
from cuda_matrix.tasks.suggest.attempts import ERROR, Attempts, describe
from cuda_matrix.tasks.suggest.candidates import Candidates, build_of, made_with

Candidate = tuple[Cell, Lock]
JIT_AT_BEST = "CUDA {} is older than this GPU: it is JIT only at best."


@dataclass
class Ranking:
    candidates: Candidates
    predictor: Predictor
    attempts: Attempts
    # Whether a stack with only PTX for the GPU is worth trying, as it is where it can be run.
    with_jit: bool
    _seen: set[str] = field(default_factory=set)
    # By release, the builds that no other CUDA can help.
    _hopeless: set[tuple[str, Build]] = field(default_factory=set)
    # PyTorch's own index is often out of reach where the default one is not.
    _has_own_index: bool = True

    def __iter__(self) -> Iterator[Candidate]:
        """First the stacks as their makers pin them, then others, then those with only PTX."""
        kept = self.candidates.constraints.kept.get("cuda")
        if kept and self._predates_gpu(kept) and not self.with_jit:
            self.attempts.set_aside("every stack", "tables", JIT_AT_BEST.format(kept))
            return
        overriding, slow = [], []
        # Releases before this one are built with a CUDA that is older than the GPU.
        oldest = "0"
        for release in self.candidates.releases():
            if release != AUTO and release not in Span(oldest):
                continue
            named = {made_with(build) for build in self.candidates.builds(release)}
            for cell, lock in self._stacks(release):
                if self._predates_gpu(lock.cuda):
                    if cell["cuda"] == AUTO or cell["cuda"] in named:
                        self.give_up_on(cell, lock)
                        oldest = release if cell["cuda"] == AUTO else oldest
                    slow.append((cell, lock))
                    if not self.with_jit:
                        reason = JIT_AT_BEST.format(lock.cuda)
                        self.attempts.set_aside(describe(cell, lock), "tables", reason)
                elif cell["cuda"] not in named and any(
                    n.kind == "overridden-pin" for n in lock.notes
                ):
                    overriding.append((cell, lock))
                else:
                    yield cell, lock
        yield from (x for x in overriding if self._build(*x) not in self._hopeless)
        yield from slow if self.with_jit else ()

    def give_up_on(self, cell: Cell, lock: Lock) -> None:
        """The framework's own kernels are at fault."""
        self._hopeless.add(self._build(cell, lock))

    def _stacks(self, release: str) -> Iterator[Candidate]:
        constraints = self.candidates.constraints
        cudas = self.candidates.cudas(release)
        if not cudas and "version" in constraints.kept:
            # The resolver or the tables can then say what is wrong.
            cudas = [constraints.kept.get("cuda", AUTO)]
        for cuda in cudas:
            is_slow = cuda not in (AUTO, cudas[0]) and self._predates_gpu(cuda)
            if is_slow and not self.with_jit:
                continue
            builds = self.candidates.builds(release)
            build = next((b for b in builds if cuda != AUTO and cuda in b.cuda), None)
            own_index = bool(build and build.index)
            if (release, build) in self._hopeless or (own_index and not self._has_own_index):
                continue
            cudnn = constraints.kept.get("cudnn", AUTO)
            cell = Cell(framework=constraints.framework.name).with_axes(
                {"version": release, "cuda": cuda, "cudnn": cudnn}
            )
            try:
                cell, lock = self._resolve(cell)
            except UnavailableError as absence:
                # That one of our own guesses at a CUDA does not exist is no news.
                if cuda in (cudas[0], constraints.kept.get("cuda")):
                    reason = absence.in_full
                    self.attempts.set_aside(describe(cell), "index", reason)
            except CellError as error:
                if not own_index:
                    raise
                self._has_own_index = False
                reason = f"Builds from PyTorch's own index are left out. {error.reason}"
                self.attempts.set_aside(describe(cell), ERROR, reason)
            else:
                if self._is_worth_a_look(cell, lock):
                    yield cell, lock

    def _is_worth_a_look(self, cell: Cell, lock: Lock) -> bool:
        if lock.fingerprint in self._seen or not self.candidates.constraints.allows(lock.versions):
            return False
        self._seen.add(lock.fingerprint)
        if obstacle := tables.obstacle(self.predictor.hardware.facts(lock.cuda, lock.cudnn)):
            self.attempts.set_aside(describe(cell, lock), "tables", f"{obstacle}.")
        return obstacle is None

    def _resolve(self, cell: Cell) -> Candidate:
        """On the user's Python if it can be, and with a cuDNN that still supports the GPU."""
        constraints, title = self.candidates.constraints, describe(cell)
        try:
            python = constraints.kept.get("python", versions.minor(constraints.python.version))
            cell = cell.with_axes({"python": python})
            lock = self.predictor.lock(cell, title)
        except UnavailableError:
            if "python" in constraints.kept:
                raise
            cell = cell.with_axes({"python": AUTO})
            lock = self.predictor.lock(cell, f"{title}, on any Python")
        last = tables.last_cudnn(self.predictor.hardware)
        if cell["cudnn"] == AUTO and last and lock.cudnn and lock.cudnn not in Span(last=last):
            cell = cell.with_axes({"cudnn": last})
            lock = self.predictor.lock(cell, f"{title}, with cuDNN {last}")
        words = [cell.framework, versions.cut(lock.version or "", 3), f"cuda{lock.cuda}"]
        return replace(cell, id="-".join(filter(None, words))), lock

    def _predates_gpu(self, cuda: str) -> bool:
        return compatibility.predates(cuda, self.predictor.hardware.gpu.capability)

    def _build(self, cell: Cell, lock: Lock) -> tuple[str, Build]:
        return cell.version, build_of(cell.framework, lock)
