"""The exit code of a run."""

from collections.abc import Sequence

from cuda_matrix.model.config import Config
from cuda_matrix.model.result import Result
from cuda_matrix.report import diff
from cuda_matrix.report.diff import Change
from cuda_matrix.support.errors import ExitCode


def exit_code(
    results: Sequence[Result], config: Config, changes: Sequence[Change] | None = None
) -> ExitCode:
    """`changes` are those against the baseline, if there is one."""
    surprises = [result for result in results if result.expected is None]
    verdicts = {result.verdict for result in surprises}
    if changes is not None and (code := diff.exit_code(changes)):
        return code
    if changes is None and "fail" in verdicts:
        return ExitCode.FAILED
    included = {cell.id for cell in config.cells if cell.included}
    holes = [result for result in surprises if result.verdict == "unavailable"]
    if (
        "error" in verdicts
        or ("untested" in verdicts and config.gpu_required)
        or any(hole.id in included for hole in holes)
        or (holes and all(result.verdict == "unavailable" for result in results))
    ):
        return ExitCode.INCOMPLETE
    return ExitCode.OK
