"""Takes a cell to its prediction: the tables first, and then, if they allow it, its files."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cuda_matrix.analysis import compatibility, issues
from cuda_matrix.analysis.wording import word
from cuda_matrix.catalog import frameworks
from cuda_matrix.install.interpreter import claims
from cuda_matrix.install.recipe import Recipe
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.enums import Cause, ExitCode, Prediction
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import CellError, UnavailableError, one_cell
from cuda_matrix.model.events import CellFinished
from cuda_matrix.model.finding import message
from cuda_matrix.model.lock import Lock, Note, Resolution
from cuda_matrix.model.result import HostEntry, Result
from cuda_matrix.report import formats
from cuda_matrix.report.exit_code import Results
from cuda_matrix.resolve.locking import Locker
from cuda_matrix.resolve.mode import Mode
from cuda_matrix.run import entries, results_file
from cuda_matrix.run.context import Context
from cuda_matrix.run.folder import OutFolder
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.versions import AUTO
from cuda_matrix.tasks.predict import inventory, package_rules, rules, stack, tables
from cuda_matrix.tasks.predict.evidence import Evidence, worst
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.inventory import Inventory

SUSPECT = "The driver must compile for it first, which can take minutes, and may then fail."
ASSUMED = Note("assumed-driver", "no --driver was given, so this is the newest for the GPU")


def predict(
    context: Context, machines: Sequence[Hardware], cells: Sequence[Cell], folder: Path | None
) -> Results:
    out = OutFolder(_free_of_measurements(folder)) if folder else None
    if out:
        context.enter_context(contextlib.closing(out))
    predictors = [Predictor(hardware, context) for hardware in machines]
    resolved, results = [(one, one.resolve(cells)) for one in predictors], []
    for number, cell in enumerate(cells, start=1):
        new = [predictor.predict(cell, locks[cell.id]) for predictor, locks in resolved]
        context.progress.send(CellFinished.of(cell.id, number, len(cells), new))
        results += new
    if out:
        out.write_results(results, formats.page)
    # An error, such as the network's, stopped these before anything was known.
    unread = [r for r in results if r.prediction == Prediction.UNKNOWN and not r.evidence]
    return Results(results, ExitCode.INCOMPLETE if unread else ExitCode.OK)


@dataclass(frozen=True)
class Predictor:
    hardware: Hardware
    context: Context

    def resolve(self, cells: Sequence[Cell]) -> dict[str, Resolution]:
        """From matrix.lock, which is only read: its `auto` is for the driver that wrote it."""
        locker = self._locker(self.context.progress)
        found = locker.resolve(cells, Mode.LOOK)
        others = [cell for cell in cells if self._is_for_another_driver(cell, found[cell.id])]
        return found | locker.resolve(others, Mode.IGNORE)

    def lock(self, cell: Cell, title: str) -> Lock:
        """Whatever matrix.lock says. Raises a CellError."""
        with self.context.progress.task("resolve", f"Resolving {title}"):
            resolution = self._locker(Progress()).resolve([cell], Mode.IGNORE)[cell.id]
        if isinstance(resolution, CellError):
            raise resolution
        assert resolution
        return resolution

    def inventory(self, cell: Cell, lock: Lock | None) -> Inventory:
        installer, cache = self.context.installer, self.context.cache
        if lock:
            return inventory.of_lock(cell, lock, installer)
        return inventory.of_files(Recipe.of(cell, None, cache).install(installer), cache)

    def predict(self, cell: Cell, resolution: Resolution) -> Result:
        """Whatever goes wrong becomes a result too."""
        lock = resolution if isinstance(resolution, Lock) else None
        label = Label.of(cell.framework, lock) if lock else claims(cell, None, None)
        notes = [*(lock.notes if lock else ()), *[ASSUMED] * self.hardware.assumed]
        try:
            if isinstance(resolution, CellError):
                raise resolution
            with one_cell():
                return self._predict(cell, lock, label, notes).public()
        except CellError as error:
            absent = isinstance(error, UnavailableError)
            return replace(
                self._entry(cell, label, notes),
                prediction=Prediction.UNAVAILABLE if absent else Prediction.UNKNOWN,
                cause=error.cause,
                reason=error.reason,
                advice=error.advice,
            ).public()

    def _predict(self, cell: Cell, lock: Lock | None, label: Label, notes: list[Note]) -> Result:
        facts = self.hardware.facts(label.cuda, label.cudnn)
        found = list(tables.evidence(facts))
        if cell.image or (lock and lock.cuda_from == "base"):
            part, advice = f"The image {cell.image or cell.base}", message("copy-libraries-out")
            detail = "can be seen only in a container, so its files were not read"
            found.append(Evidence(part, Prediction.UNKNOWN, detail, advice=advice))
            return self._judged(cell, label, found, notes)
        # Gigabytes of packages could not change this answer.
        if lock and tables.obstacle(facts):
            return self._judged(cell, label, found, notes)
        if absent := next((note for note in notes if note.kind == "not-vendor-build"), None):
            detail, advice = f"was not read: {absent.text}", message("try-index-again")
            found.append(Evidence("The build", Prediction.UNKNOWN, detail, advice=advice))
            return self._judged(cell, label, found, notes)
        held = self.inventory(cell, lock)
        files = stack.of(held)
        found = list(rules.evidence(self.hardware, files))
        found += package_rules.evidence(self.hardware, files, cell.features.skip)
        native_only = frameworks.get(cell.framework).native_only
        if worst(found).prediction == Prediction.NATIVE and not native_only:
            notes = [*notes, *rules.optional_parts(self.hardware, files)]
        result = self._judged(cell, files.label, found, notes)
        for item in result.evidence:
            for root, name in held.roots.items():
                if (path := item.get("path")) and path.startswith(f"{root}/"):
                    item["path"] = name + path.removeprefix(str(root))
        return replace(result, fingerprint=held.fingerprint)

    def _judged(self, cell: Cell, label: Label, found: list[Evidence], notes: list[Note]) -> Result:
        decisive = worst(found)
        reason = f"{decisive}." + f" {SUSPECT}" * (decisive.prediction == Prediction.JIT)
        if decisive.prediction == Prediction.NATIVE:
            reason = "Its main libraries have native code for this GPU, and the driver suits them."
        known = [
            Note("known-fault", f"{issue.summary}. {issue.fix.rstrip('.')}")
            for issue in issues.matching(self.hardware.facts(label.cuda, label.cudnn))
            if issue.cause == Cause.KNOWN_BUG
        ]
        return replace(
            self._entry(cell, label, notes + known),
            prediction=decisive.prediction,
            cause=decisive.cause,
            reason=reason,
            advice=word(decisive.advice),
            evidence=[item.to_json() for item in found],
        )

    def _entry(self, cell: Cell, label: Label, notes: list[Note]) -> Result:
        gpu, driver = self.hardware.gpu, self.hardware.driver
        host: HostEntry = {"gpu": gpu.name, "capability": gpu.capability, "driver": driver}
        entry = entries.begin(cell, label, self.context.config, notes)
        return replace(entry, source="predicted", host=host)

    def _locker(self, progress: Progress) -> Locker:
        context = self.context
        return Locker(context.config, context.sources, self.hardware.toolkit.version, progress)

    def _is_for_another_driver(self, cell: Cell, lock: Resolution) -> bool:
        if not isinstance(lock, Lock) or cell["cuda"] != AUTO:
            return False
        if frameworks.get(cell.framework).follows_driver:
            return not versions.begins(lock.cuda, self.hardware.toolkit.version)
        conflict = compatibility.driver_for_cuda(self.hardware.facts(lock.cuda))
        return conflict is not None and conflict.blocks


def _free_of_measurements(folder: Path) -> Path:
    path = folder / "results.json"
    if path.is_file() and not all(r.is_prediction for r in results_file.read(path).results):
        raise UsageError(f"--out: {path} is from a real run. Name another folder for predictions.")
    return folder
