"""The stages that take a cell to its results.

Cell ─resolve→ Lock ─assemble→ Environment ─prepare→ Sandbox ─observe→ Observations ─judge→ Result
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from cuda_matrix.assemble import existing, image, packaged
from cuda_matrix.assemble.environment import LOADER_VARIABLES, Environment, Label, Layer
from cuda_matrix.assemble.layers import Installer
from cuda_matrix.cache import digest
from cuda_matrix.config.model import Cell, Config
from cuda_matrix.engines.protocol import Engine, Sandbox
from cuda_matrix.errors import Setback, one_cell
from cuda_matrix.host import Gpu, Host
from cuda_matrix.judge.verdict import judge
from cuda_matrix.probe import session
from cuda_matrix.probe.ladder import Ladder
from cuda_matrix.probe.observations import Machine, Observations
from cuda_matrix.probe.session import Log
from cuda_matrix.progress import Progress
from cuda_matrix.report.entries import Entries
from cuda_matrix.report.folder import OutFolder
from cuda_matrix.report.results import Result
from cuda_matrix.resolve.lock import Lock
from cuda_matrix.resolve.locking import Answer, Locker


@dataclass(frozen=True)
class Ready:
    environment: Environment
    sandbox: Sandbox


@dataclass(frozen=True)
class Pipeline:
    config: Config
    host: Host
    engine: Engine
    locker: Locker
    installer: Installer
    progress: Progress
    # Cells that resolve alike are probed once.
    _observed: dict[str, tuple[Observations, Log]] = field(default_factory=dict)

    def prepare(self, cell: Cell, answer: Answer) -> Ready | Setback:
        if isinstance(answer, Setback):
            return answer
        try:
            with one_cell():
                self.engine.admit(cell)
                environment = self._assemble(cell, answer)
                return Ready(environment, self.engine.prepare(environment))
        except Setback as setback:
            return setback

    def measure(self, cell: Cell, answer: Answer, out: OutFolder) -> Iterator[Result]:
        """One result for each GPU. Whatever goes wrong becomes a result too."""
        ready = self.prepare(cell, answer)
        gpus: Sequence[Gpu | None] = self.host.gpus or [None]
        for gpu in gpus:
            if isinstance(ready, Setback):
                label = Label.of(cell.framework, answer) if isinstance(answer, Lock) else None
                yield self._entries.stopped(cell, gpu, label, ready).public()
            else:
                yield self._measure(cell, ready, gpu, out).public()

    @property
    def _entries(self) -> Entries:
        return Entries(self.config, self.host, self.engine.name)

    def _assemble(self, cell: Cell, lock: Lock | None) -> Environment:
        if cell.image:
            return image.assemble(cell, self.engine, self._our_python)
        if lock is None:
            return existing.assemble(cell, self.installer.cache)
        return packaged.assemble(cell, lock, self.installer)

    def _our_python(self) -> list[Layer]:
        return self.installer.layers(self.locker.bare_python(self.installer.cache), "cublas")

    def _measure(self, cell: Cell, ready: Ready, gpu: Gpu | None, out: OutFolder) -> Result:
        environment, log, seen = ready.environment, Log(), None
        name = f"{cell.id}.gpu{gpu.index}" if gpu and len(self.host.gpus) > 1 else cell.id
        try:
            with one_cell():
                seen, log = self._observe(cell, ready, gpu, log)
                judgement = judge(environment.label, seen)
            notes = environment.notes + ready.sandbox.notes
            result = self._entries.judged(cell, gpu, judgement, seen, notes)
        except Setback as setback:
            result = self._entries.stopped(cell, gpu, environment.label, setback)
        finally:
            # Also when interrupted: the log shows how far a slow cell had come.
            log_path = out.write_log(name, log, environment.label, seen)
        fingerprint, resolved = environment.fingerprint, result.resolved
        # A base that the user named is part of the stack. Ours is not, and differs between hosts.
        if environment.bases and (base := ready.sandbox.base):
            fingerprint, resolved = digest(fingerprint, base.id), resolved | {"base": base.name}
        return replace(
            result,
            resolved=resolved,
            fingerprint=fingerprint,
            image=ready.sandbox.image,
            variables={n: v for n, v in environment.kept.items() if n in LOADER_VARIABLES},
            log=log_path,
            output=log.ending(),
        )

    def _observe(
        self, cell: Cell, ready: Ready, gpu: Gpu | None, log: Log
    ) -> tuple[Observations, Log]:
        environment, sandbox, gpus = ready.environment, ready.sandbox, self.host.gpus
        peer = gpus[(gpus.index(gpu) + 1) % len(gpus)] if gpu and len(gpus) > 1 else None
        ladder = Ladder(self.config, environment, cell.checks, sandbox.site, gpu, peer)
        key = digest(environment.fingerprint, sandbox.image, ladder.plan())
        if key not in self._observed:
            name, capability = (gpu.name, gpu.capability) if gpu else (None, None)
            machine = Machine(name, capability, self.host.driver, self.host.fault)
            self._observed[key] = session.observe(ladder, sandbox, machine, log, self.progress), log
        return self._observed[key]
