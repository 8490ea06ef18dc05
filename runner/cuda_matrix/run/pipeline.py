"""The stages that take a cell to its results.

Cell ─resolve→ Lock ─assemble→ Environment ─prepare→ Sandbox ─observe→ Record ─judge→ Result
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from cuda_matrix.analysis.verdict import judge
from cuda_matrix.install.assembler import Assembler
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Engine
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import CellError, one_cell
from cuda_matrix.model.host import Placement
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.result import Result
from cuda_matrix.resolve.locking import Resolution
from cuda_matrix.run.entries import Entries
from cuda_matrix.run.folder import OutFolder
from cuda_matrix.run.prober import PreparedCell, Prober
from cuda_matrix.run.record import Record
from cuda_matrix.run.result_cache import keys
from cuda_matrix.run.result_cache.keys import Keys
from cuda_matrix.run.result_cache.store import Store
from cuda_matrix.support import workers
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.progress import Progress


class _Job(NamedTuple):
    cell: Cell
    lock: Lock | None
    ready: PreparedCell
    # The key of its files; None if its observations cannot be kept.
    files: str | None


@dataclass(frozen=True)
class Pipeline:
    config: Config
    cache: Cache
    engine: Engine
    assembler: Assembler
    prober: Prober
    progress: Progress
    # Ignore what earlier runs saw.
    fresh: bool = False
    # Cells that resolve alike are probed once.
    _records: workers.Once[tuple[Record, bool]] = field(default_factory=workers.Once)

    @cached_property
    def targets(self) -> Sequence[Placement]:
        return [target for host in self.engine.hosts() for target in host.targets()]

    def recall(self, cell: Cell, answer: Resolution, out: OutFolder | None) -> list[Result] | None:
        """The cell's results, if they can be had without building or running anything."""
        if isinstance(answer, CellError):
            return self._stopped(cell, answer, answer)
        # Only the builder knows whether a template still gives the same image.
        if self.fresh or cell.checks or self.config.template:
            return None
        try:
            with one_cell():
                self.engine.admit(cell)
                files = self._keys.of_files(cell, answer)
                if files is None:
                    return None
                setting = self._keys.of_setting(cell, answer)
                found = {
                    target: self._recalled(keys.of_observation(files, setting, target))
                    for target in self.targets
                }
        except CellError:
            return None
        if not all(found.values()):
            return None
        return [self._judged(cell, answer, t, r, out, cached=True) for t, r in found.items() if r]

    def prepare(self, cell: Cell, answer: Resolution) -> PreparedCell | CellError:
        if isinstance(answer, CellError):
            return answer
        try:
            with one_cell():
                self.engine.admit(cell)
                environment = self.assembler.assemble(cell, answer)
                return PreparedCell(environment, self.engine.prepare(environment))
        except CellError as error:
            return error

    def measure(self, cell: Cell, answer: Resolution, out: OutFolder | None) -> list[Result]:
        """One result for each GPU. Whatever goes wrong becomes a result too."""
        if isinstance(answer, CellError):
            return self._stopped(cell, answer, answer)
        files = None
        # Before they are linked or copied. What fails here fails in `prepare` too.
        with contextlib.suppress(CellError), one_cell():
            files = self._keys.of_files(cell, answer)
        ready = self.prepare(cell, answer)
        if isinstance(ready, CellError):
            return self._stopped(cell, answer, ready)
        job = _Job(cell, answer, ready, files)
        return workers.each(lambda target: self._measure(job, target, out), self.targets)

    def _measure(self, job: _Job, target: Placement, out: OutFolder | None) -> Result:
        cell, record = job.cell, Record.blank(job.ready.environment, job.ready.sandbox)
        try:
            with one_cell():
                record, cached = self._observe(job, target, record)
                if cell.checks:
                    record = replace(record, log=record.log.copy())
                    record = self.prober.check(cell, job.ready, target, record)
                return self._judged(cell, job.lock, target, record, out, cached)
        except BaseException as ending:
            # Also when interrupted: the log shows how far a slow cell had come.
            log = out.write_log(_log_name(cell, target), record) if out else None
            if not isinstance(ending, CellError):
                raise
            return replace(self._entries.broken_off(cell, target, record, ending), log=log).public()

    def _observe(self, job: _Job, target: Placement, blank: Record) -> tuple[Record, bool]:
        """The record, and whether it is from an earlier run."""
        cell, lock, ready, files = job
        if files is None:
            return self.prober.climb(cell, ready, target, blank, None), False
        image = ready.sandbox.digest if self.config.template else None
        key = keys.of_observation(files, self._keys.of_setting(cell, lock), target, image)

        def observe() -> tuple[Record, bool]:
            if not self.fresh and (record := self._recalled(key)):
                return record, True
            # Whatever happens now, the older record is no longer the last word.
            self._store.forget(key)
            record = self.prober.climb(cell, ready, target, blank, None if self.fresh else key)
            # Files that changed under the probes are not the ones that the key names.
            if _is_lasting(record) and self._keys.afresh().of_files(cell, lock) == files:
                self._store.keep(key, record)
            return record, False

        return self._records.get(key, observe)

    def _recalled(self, key: str) -> Record | None:
        record = self._store.recall(key)
        return record if record and _is_lasting(record) else None

    def _judged(
        self,
        cell: Cell,
        lock: Lock | None,
        target: Placement,
        record: Record,
        out: OutFolder | None,
        cached: bool,
    ) -> Result:
        record = replace(record, notes=(lock.notes if lock else ()) + record.notes)
        result = self._entries.judged(cell, target, record, judge(record.label, record.seen))
        log = out.write_log(_log_name(cell, target), record) if out else None
        return replace(result, cached=cached, log=log).public()

    def _stopped(self, cell: Cell, answer: Resolution, error: CellError) -> list[Result]:
        label = Label.of(cell.framework, answer) if isinstance(answer, Lock) else None
        return [self._entries.stopped(cell, t, label, error).public() for t in self.targets]

    @property
    def _entries(self) -> Entries:
        return Entries(self.config, self.engine.name)

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self.config, self.engine, self.cache)

    @property
    def _store(self) -> Store:
        return Store(self.cache)


def _log_name(cell: Cell, target: Placement) -> str:
    if target.host.selector:
        return f"{cell.id}.{digest(target.host.selector)[:8]}"
    return f"{cell.id}.gpu{target.gpu.index}" if target.gpu and target.peer else cell.id


def _is_lasting(record: Record) -> bool:
    """An error says nothing of the stack, and a time-out may say only that the machine was busy."""
    timed_out = any(probe.outcome == "timeout" for probe in record.seen.probes)
    return not timed_out and judge(record.label, record.seen).finding.verdict != "error"
