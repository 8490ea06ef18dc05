"""What a run leaves: `results.json`, its reports, and each cell's log and observations."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from cuda_matrix.assemble.environment import Label
from cuda_matrix.errors import UsageError
from cuda_matrix.files import write_whole
from cuda_matrix.privacy import scrub, scrub_all
from cuda_matrix.probe.observations import Observations
from cuda_matrix.probe.session import Log
from cuda_matrix.report import formats, results
from cuda_matrix.report.merge import merge
from cuda_matrix.report.results import Result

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
        write_whole(self.results_path, results.dumps(entries, complete))
        # An earlier run's pages must not stand beside this run's results.
        for name in REPORTS:
            (self.path / name).unlink(missing_ok=True)

    def write_reports(self, entries: list[Result]) -> None:
        merged = merge([entries])
        for name, kind in REPORTS.items():
            write_whole(self.path / name, formats.render(kind, merged))

    def write_log(self, name: str, log: Log, label: Label, seen: Observations | None) -> str:
        """Returns the log's path inside the folder."""
        write_whole(self.path / "logs" / f"{name}.log", scrub("".join(log.whole)))
        for probe in seen.probes if seen else ():
            if probe.rung == "check" and probe.outcome != "skipped":
                text = scrub("".join(log.by_probe.get(probe.name, ())))
                write_whole(self.path / "logs" / f"{name}.{probe.name}.log", text)
        if seen:
            record = json.dumps(
                scrub_all({"label": asdict(label), "observations": asdict(seen)}), indent=1
            )
            write_whole(self.path / "logs" / f"{name}.observations.json", record + "\n")
        return f"logs/{name}.log"
