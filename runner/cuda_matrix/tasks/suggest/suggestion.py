"""One search from start to end, and its answer."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from cuda_matrix.model.cell import AXES
from cuda_matrix.model.enums import ExitCode
from cuda_matrix.model.errors import CellError, one_cell
from cuda_matrix.model.result import Result
from cuda_matrix.run.context import Context
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.tasks import run
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.predictor import Predictor
from cuda_matrix.tasks.suggest import patch, upgrade
from cuda_matrix.tasks.suggest.attempts import ERROR, Attempt, Attempts
from cuda_matrix.tasks.suggest.constraints import Constraints
from cuda_matrix.tasks.suggest.install import Installation
from cuda_matrix.tasks.suggest.patch import Patch
from cuda_matrix.tasks.suggest.project import ProjectSearch
from cuda_matrix.tasks.suggest.search import Run, Search


@dataclass(frozen=True)
class Suggestion:
    framework: str
    # By axis or package, what was not to change.
    kept: dict[str, str]
    machines: list[Hardware]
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
    # By name, the release of every package in the stack.
    packages: dict[str, str]
    # Of a project: what to change in its files, or else the packages that stand in the way.
    project: Path | None
    patch: Patch | None
    blocked_by: list[str]
    written: bool = False

    @property
    def hardware(self) -> Hardware:
        return self.machines[0]

    @property
    def had_errors(self) -> bool:
        return any(attempt.by == ERROR for attempt in self.set_aside)

    @property
    def exit_code(self) -> ExitCode:
        if self.result:
            return ExitCode.OK
        return ExitCode.INCOMPLETE if self.error or self.had_errors else ExitCode.FAILED

    def applied(self) -> "Suggestion":
        """Writes the changes into the project's files."""
        if self.patch:
            self.patch.write()
        return replace(self, written=bool(self.patch and self.patch.files))

    def to_json(self) -> dict[str, Any]:
        result, stop, changed = self.result, self.error, self.patch or Patch(Path())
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
            "packages": self.packages,
            "diff": hide_credentials(changed.diff),
            "edits": list(map(asdict, changed.edits)),
            "by_hand": changed.by_hand,
            "refresh": changed.refresh,
            "written": self.written,
            "blocked_by": self.blocked_by,
        }


def suggest(
    context: Context,
    constraints: Constraints,
    gpu: str | Sequence[str] | None,
    driver: str | None,
    tries: int,
    project: Path | None,
) -> Suggestion:
    """With a `project`, the configuration's one cell is of it."""
    if tries < 1:
        raise UsageError("--tries must be 1 or more.")
    machines, measure = _where(context, gpu, driver)
    *others, newest = sorted(machines, key=lambda one: versions.parts(one.gpu.capability))
    predictor, attempts = Predictor(newest, context), Attempts(context.progress)
    search = Search(constraints, predictor, measure, attempts, tries, others)
    whole = ProjectSearch(search, context.config.cells[0]) if project else None
    found, commands, changed, stop = None, [], None, None
    try:
        with one_cell():
            if whole and project and (answer := whole.find()):
                found, changed = answer[0], patch.of(project, answer[1])
            elif not whole and (found := search.find()) and found.lock:
                held, uv = predictor.inventory(found.cell, found.lock), context.sources.uv
                how = Installation(found.lock, held, constraints.python, context.config, uv)
                commands = how.commands()
    except CellError as error:
        found, stop = None, error
    return Suggestion(
        framework=constraints.framework.name,
        kept=search.constraints.kept | (whole.kept if whole else {}),
        machines=machines,
        measured=measure is not None,
        result=found.result if found else None,
        changes=_changes(search.now, found.result.versions) if found else {},
        install=commands,
        set_aside=attempts.made,
        out_of_tries=search.out_of_tries,
        error=stop,
        packages=upgrade.releases(found.lock if found else None),
        project=project,
        patch=changed,
        blocked_by=[name for name, _ in whole.blame.most_common()] if whole and not found else [],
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


def _where(
    context: Context, gpu: str | Sequence[str] | None, driver: str | None
) -> tuple[list[Hardware], Run | None]:
    """The GPU to find a stack for, and how to run one there if it is this machine's."""
    if gpu is not None:
        return Hardware.listed(gpu, driver), None
    (host,) = context.engine.hosts()
    if not host.gpus:
        why = f"The driver does not work: {host.fault}" if host.fault else "There is no GPU here"
        raise UsageError(
            f"{why}. A stack can only be predicted, so name the GPU, as in: "
            '--gpu "RTX 4090" --driver 570'
        )
    if driver is not None:
        return [Hardware.of(host, driver)], None
    pipeline = context.pipeline()
    return [Hardware.of(host)], lambda cell, lock: run.measure(context, [(cell, lock)], pipeline)
