"""The results that a run is compared with."""

import os
from pathlib import Path

from cuda_matrix.model.enums import ExitCode
from cuda_matrix.model.result import Result
from cuda_matrix.run import results_file
from cuda_matrix.support.files import write_whole
from cuda_matrix.support.progress import Progress
from cuda_matrix.tasks import report
from cuda_matrix.tasks.report import ResultsSource


class Baseline:
    """One that the run is about to overwrite is set aside, and stands until a run is as good."""

    def __init__(self, source: ResultsSource, out: Path | None, progress: Progress) -> None:
        self._aside = None
        if out and isinstance(source, str | os.PathLike):
            given = Path(source).resolve()
            if given in (out.resolve(), (out / "results.json").resolve()):
                self._aside = out / ".baseline.json"
        is_pending = self._aside is not None and self._aside.exists()
        self.results: list[Result] = report.load(
            self._aside if self._aside and is_pending else source, progress
        )
        if self._aside and is_pending:
            progress.say(f"The baseline is still {self._aside}. Delete it to accept the last run.")
        elif self._aside:
            write_whole(self._aside, results_file.dumps(self.results))

    def settle(self, code: ExitCode) -> None:
        if self._aside and code == ExitCode.OK:
            self._aside.unlink(missing_ok=True)
