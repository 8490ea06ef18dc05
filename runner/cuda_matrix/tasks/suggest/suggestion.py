"""One search from start to end, and its answer."""

from dataclasses import asdict, dataclass
from typing import Any

from cuda_matrix.model.cell import AXES
from cuda_matrix.model.enums import ExitCode
from cuda_matrix.model.errors import CellError, one_cell
from cuda_matrix.model.result import Result
from cuda_matrix.run.context import Context
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.tasks import run
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.predictor import Predictor
from cuda_matrix.tasks.suggest.attempts import ERROR, Attempt, Attempts
from cuda_matrix.tasks.suggest.constraints import Constraints
from cuda_matrix.tasks.suggest.install import Installation
from cuda_matrix.tasks.suggest.search import Run, Search


@dataclass(frozen=True)
class Suggestion:
    framework: str
    # By axis, what was not to change.
    kept: dict[str, str]
    hardware: Hardware
    # Whether stacks were run here, and not only predicted.
    measured: bool
    # Of the stack that works, if one was found.
    result: Result | None
    # By axis, the old and the new version.
    changes: dict[str, dict[str, str]]
    # Empty if what is installed works.
    install: list[str]
    set_aside: list[Attempt]
    out_of_tries: bool
    # What ended the search early.
    error: CellError | None

    @property
    def had_errors(self) -> bool:
        return any(attempt.by == ERROR for attempt in self.set_aside)

    @property
    def exit_code(self) -> ExitCode:
        if self.result:
            return ExitCode.OK
        return ExitCode.INCOMPLETE if self.error or self.had_errors else ExitCode.FAILED

    def to_json(self) -> dict[str, Any]:
        result, stop = self.result, self.error
        return {
            "source": "measured" if self.measured else "predicted",
            "framework": self.framework,
            "kept": self.kept,
            "stack": result and result.resolved,
            "changes": self.changes,
            "install": self.install,
            "result": result and result.to_json(),
            "error": stop and {"cause": stop.cause, "reason": stop.reason, "advice": stop.advice},
            "set_aside": list(map(asdict, self.set_aside)),
        }


def suggest(
    context: Context, constraints: Constraints, gpu: str | None, driver: str | None, tries: int
) -> Suggestion:
    if tries < 1:
        raise UsageError("--tries must be 1 or more.")
    hardware, measure = _where(context, gpu, driver)
    predictor, attempts = Predictor(hardware, context), Attempts(context.progress)
    search, stop = Search(constraints, predictor, measure, attempts, tries), None
    try:
        with one_cell():
            found, commands = search.find(), []
            if found and found.lock:
                environment, uv = predictor.install(found.cell, found.lock), context.sources.uv
                how = Installation(found.lock, environment, constraints.python, context.config, uv)
                commands = how.commands()
    except CellError as error:
        found, commands, stop = None, [], error
    return Suggestion(
        framework=constraints.framework.name,
        kept=search.constraints.kept,
        hardware=hardware,
        measured=measure is not None,
        result=found.result if found else None,
        changes=_changes(search.now, found.result.versions) if found else {},
        install=commands,
        set_aside=attempts.made,
        out_of_tries=search.out_of_tries,
        error=stop,
    )


def _changes(now: dict[str, str | None], then: dict[str, str | None]) -> dict[str, dict[str, str]]:
    """From what is installed, if the framework is. Only its patch release is the user's choice."""
    return {
        axis: {"old": old, "new": new}
        for axis in (AXES if now["version"] else ())
        if (old := now[axis])
        and (new := then[axis])
        and not versions.agree(versions.cut(old, 3 if axis == "version" else 2), new)
    }


def _where(context: Context, gpu: str | None, driver: str | None) -> tuple[Hardware, Run | None]:
    """The GPU to find a stack for, and how to run one there if it is this machine's."""
    if gpu is not None:
        return Hardware.named(gpu, driver), None
    (host,) = context.engine.hosts()
    if not host.gpus:
        why = f"The driver does not work: {host.fault}" if host.fault else "There is no GPU here"
        raise UsageError(
            f"{why}. A stack can only be predicted, so name the GPU, as in: "
            '--gpu "RTX 4090" --driver 570'
        )
    if driver is not None:
        return Hardware.of(host, driver), None
    pipeline = context.pipeline()
    return Hardware.of(host), lambda cell, lock: run.measure(context, [(cell, lock)], pipeline)
