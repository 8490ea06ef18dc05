"""The exit code of a run."""

from collections.abc import Sequence

from cuda_matrix.config.model import Config
from cuda_matrix.errors import ExitCode
from cuda_matrix.report.results import Result


def exit_code(results: Sequence[Result], config: Config) -> ExitCode:
    surprises = [result for result in results if result.expected is None]
    verdicts = {result.verdict for result in surprises}
    if "fail" in verdicts:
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
