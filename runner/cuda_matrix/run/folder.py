"""What a run leaves: `results.json`, its reports, and each cell's log and observations."""

import contextlib
import json
import time
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cuda_matrix.model.cell import Cell
from cuda_matrix.model.enums import Outcome, Stage
from cuda_matrix.model.host import Placement
from cuda_matrix.model.result import Result
from cuda_matrix.run import results_file
from cuda_matrix.run.record import Record
from cuda_matrix.support.errors import DiskFullError, UsageError
from cuda_matrix.support.files import write_whole
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.redaction import scrub, scrub_all

# The pages beside the results, and the format of each.
REPORTS = {"results.md": "markdown", "results.html": "html"}


@dataclass(frozen=True)
class OutFolder:
    path: Path

    @classmethod
    def claim(cls, path: Path) -> "OutFolder":
        """Fails now, not after an hour's work, if the folder cannot be written."""
        token = path / ".writable"
        write_whole(token, "")
        token.unlink(missing_ok=True)
        if (path / "results.json").is_dir():
            raise UsageError(f"cannot write {path / 'results.json'}: it is a folder.")
        return cls(path)

    @property
    def results_path(self) -> Path:
        return self.path / "results.json"

    def write_results(self, entries: list[Result], complete: bool) -> None:
        # An earlier run's pages must not stand beside this run's results.
        for name in REPORTS:
            (self.path / name).unlink(missing_ok=True)
        write_whole(self.results_path, results_file.dumps(entries, complete))

    def write_log(self, cell: Cell, placement: Placement, record: Record) -> str | None:
        """Returns the log's path inside the folder; None if the disk has no room for it."""
        name, log, seen = _log_name(cell, placement), record.log, record.seen
        files = {f"{name}.log": scrub("".join(log.whole))}
        for probe in seen.probes:
            if probe.stage == Stage.CHECK and probe.outcome != Outcome.SKIPPED:
                files[f"{name}.{probe.name}.log"] = scrub("".join(log.by_probe.get(probe.name, ())))
        if seen.probes:
            fields = scrub_all(msgspec.to_builtins({"label": record.label, "observations": seen}))
            files[f"{name}.observations.json"] = json.dumps(fields, indent=1) + "\n"
        try:
            for file_name, text in files.items():
                write_whole(self.path / "logs" / file_name, text)
        except DiskFullError:
            return None
        return f"logs/{name}.log"


def _log_name(cell: Cell, placement: Placement) -> str:
    if placement.host.selector:
        return f"{cell.id}.{digest(placement.host.selector)[:8]}"
    return f"{cell.id}.gpu{placement.gpu.index}" if placement.gpu and placement.peer else cell.id


class Checkpoints:
    """Writes unfinished results as they come, in no more than a tenth of the time."""

    def __init__(self, out: OutFolder | None) -> None:
        self._out, self._due = out, 0.0

    def offer(self, entries: list[Result], at_once: bool = False) -> None:
        started = time.monotonic()
        if self._out and (at_once or started >= self._due):
            # The observations are in the cache too, and the disk may have room again later.
            with contextlib.suppress(DiskFullError):
                self._out.write_results(entries, complete=False)
            self._due = started + 10 * (time.monotonic() - started)
