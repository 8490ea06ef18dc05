"""Takes a cell to its prediction: the tables first, and then, if they allow it, its files."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timezone

from rich.console import Console

from cuda_matrix import __version__
from cuda_matrix.analysis.gpu_code import JIT, NATIVE
from cuda_matrix.catalog import frameworks
from cuda_matrix.install.assembler import Assembler
from cuda_matrix.install.interpreter import claims
from cuda_matrix.install.layers import Installer
from cuda_matrix.install.links import prefix_of
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.environment import Environment, Label
from cuda_matrix.model.errors import CellError, UnavailableError, one_cell
from cuda_matrix.model.lock import Lock, Note
from cuda_matrix.model.result import AXES, Result
from cuda_matrix.resolve.locking import Locker, Mode, Resolution
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.versions import AUTO
from cuda_matrix.tasks.predict import rules, stack, tables
from cuda_matrix.tasks.predict.evidence import UNKNOWN, Evidence, worst
from cuda_matrix.tasks.predict.machine import Hardware

SUSPECT = "The driver must compile for it first, which can take minutes, and may then fail."
ASSUMED = Note("assumed-driver", "no --driver was given, so this is the newest for the GPU")


@dataclass(frozen=True)
class Predictor:
    machine: Hardware
    config: Config
    sources: Sources
    cache: Cache
    progress: Progress

    def answers(self, cells: Sequence[Cell]) -> dict[str, Resolution]:
        """From matrix.lock, which is only read: its `auto` is for the driver that wrote it."""
        answers = self._locker.answer(cells, Mode.LOOK)
        others = [cell for cell in cells if self._is_for_another_driver(cell, answers[cell.id])]
        return answers | self._afresh(others)

    def resolve(self, cell: Cell, title: str) -> Lock:
        """Whatever matrix.lock says. Raises a CellError."""
        with self.progress.task(f"Resolving {title}"):
            (answer,) = (
                replace(self, progress=Progress(Console(quiet=True)))._afresh([cell]).values()
            )
        if isinstance(answer, CellError):
            raise answer
        assert answer
        return answer

    def assemble(self, cell: Cell, lock: Lock | None) -> Environment:
        installer = Installer(self.sources, self.cache, self.progress)
        return Assembler(installer, self._locker, None).assemble(cell, lock)

    def predict(self, cell: Cell, answer: Resolution) -> Result:
        """Whatever goes wrong becomes a result too."""
        label = (
            Label.of(cell.framework, answer)
            if isinstance(answer, Lock)
            else claims(cell, None, None)
        )
        try:
            if isinstance(answer, CellError):
                raise answer
            with one_cell():
                result = self._predict(cell, answer, label)
        except CellError as error:
            prediction = "unavailable" if isinstance(error, UnavailableError) else UNKNOWN
            result = self._entry(cell, label, prediction, error.cause, error.reason, error.advice)
        notes = [
            *(answer.notes if isinstance(answer, Lock) else ()),
            *[ASSUMED] * self.machine.assumed,
        ]
        return replace(result, notes=[*map(asdict, notes), *result.notes]).public()

    def _predict(self, cell: Cell, lock: Lock | None, label: Label) -> Result:
        found = list(tables.evidence(self.machine, label.cuda, label.cudnn))
        if cell.image or (lock and lock.cuda_from == "base"):
            detail = "can be seen only in a container, so its files were not read"
            advice = "Run the cell, or copy the libraries out and name them with `path:` or `env:`."
            found.append(
                Evidence(f"The image {cell.image or cell.base}", UNKNOWN, detail, advice=advice)
            )
            return self._judged(cell, label, found, [])
        # Gigabytes of packages could not change this answer.
        if lock and tables.obstacle(self.machine, label.cuda, label.cudnn):
            return self._judged(cell, label, found, [])
        environment = self.assemble(cell, lock)
        prefix = prefix_of(environment.layers, self.cache)
        files = stack.read(environment, prefix)
        found = list(rules.evidence(self.machine, files))
        notes = list(rules.optional_parts(self.machine, files))
        result = self._judged(cell, files.label, found, notes)
        roots = {"<prefix>": prefix}
        if cell.env and environment.host_files:
            roots["<env>"] = environment.host_files.root
        for item in result.evidence:
            for name, root in roots.items():
                if item.get("path", "").startswith(f"{root}/"):
                    item["path"] = name + item["path"].removeprefix(str(root))
        return replace(result, fingerprint=environment.fingerprint)

    def _judged(self, cell: Cell, label: Label, found: list[Evidence], notes: list[Note]) -> Result:
        decisive = worst(found)
        reason = f"{decisive}." + f" {SUSPECT}" * (decisive.prediction == JIT)
        if decisive.prediction == NATIVE:
            reason = "Its main libraries have native code for this GPU, and the driver suits them."
        if decisive.prediction != NATIVE or frameworks.get(cell.framework).native_only:
            notes = []
        for fault in tables.known_faults(self.machine, label.cuda, label.cudnn):
            if fault.cause == "known-bug":
                notes.append(Note("known-fault", f"{fault.what}. {fault.mend.rstrip('.')}"))
        return replace(
            self._entry(cell, label, decisive.prediction, decisive.cause, reason, decisive.advice),
            evidence=[item.to_json() for item in found],
            notes=list(map(asdict, notes)),
        )

    def _entry(
        self, cell: Cell, label: Label, prediction: str, cause: str, reason: str, advice: str
    ) -> Result:
        gpu = self.machine.gpu
        return Result(
            id=cell.id,
            requested=cell.requested(),
            resolved={axis: getattr(label, axis) for axis in AXES},
            measured_at=datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
            tool_version=__version__,
            source="predicted",
            host={"gpu": gpu.name, "capability": gpu.capability, "driver": self.machine.driver},
            verdict=prediction,
            cause=cause,
            reason=reason,
            advice=advice,
            config=self.config.path.name,
        )

    @property
    def _locker(self) -> Locker:
        return Locker(self.config, self.sources, self.machine.toolkit.version, self.progress)

    def _afresh(self, cells: Sequence[Cell]) -> dict[str, Resolution]:
        unlocked = replace(self.config, path=self.cache.root / "no-such-folder" / "matrix.yaml")
        return replace(self._locker, config=unlocked).answer(cells, Mode.LOOK)

    def _is_for_another_driver(self, cell: Cell, answer: Resolution) -> bool:
        if not isinstance(answer, Lock) or cell.cuda != AUTO:
            return False
        supported = self.machine.toolkit.version
        if frameworks.get(cell.framework).follows_driver:
            return not versions.begins(answer.cuda, supported)
        return versions.major(answer.cuda) > versions.major(supported)
