"""`matrix build`, `export` and `shell`: a cell's image or prefix, with no probing."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.config import selection
from cuda_matrix.engines.build import standalone
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.engine import Launch
from cuda_matrix.model.enums import ExitCode, Verdict
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.events import CellFinished
from cuda_matrix.model.lock import BUILT
from cuda_matrix.resolve.mode import Mode
from cuda_matrix.run import schedule
from cuda_matrix.run.context import Context
from cuda_matrix.run.plan import ProbePlan
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import write_whole

ANY_SHELL = ["/bin/sh", "-c", "if command -v bash >/dev/null; then exec bash; else exec sh; fi"]


@dataclass(frozen=True)
class BuiltCell:
    id: str
    # Named in `include`, so that being unavailable counts against the build.
    included: bool
    image: str | None = None
    prefix: str | None = None
    error: CellError | None = None

    @property
    def status(self) -> str:
        return self.error.verdict if self.error else "built"

    def to_json(self) -> dict[str, str | None]:
        entry = {"id": self.id, "status": self.status, "image": self.image}
        if self.error:
            return entry | {"reason": self.error.reason, "advice": self.error.advice}
        return entry | {"prefix": self.prefix}


class Builds(list[BuiltCell]):
    @property
    def exit_code(self) -> ExitCode:
        failed = [cell for cell in self if cell.error]
        counts = any(cell.included or cell.status != Verdict.UNAVAILABLE for cell in failed)
        return ExitCode.INCOMPLETE if counts or 0 < len(failed) == len(self) else ExitCode.OK


def build(context: Context, cells: Sequence[Cell], locked: bool) -> Builds:
    built: dict[str, BuiltCell] = {}
    coming = schedule.prepare(context.pipeline(keep=False), context.resolve(cells, locked))
    with contextlib.closing(coming):
        for cell, made in coming:
            if isinstance(made, CellError):
                one = BuiltCell(cell.id, cell.included, error=made)
            else:
                one = BuiltCell(
                    cell.id, cell.included, made.sandbox.image, made.sandbox.site.prefix
                )
            built[cell.id] = one
            context.progress.send(CellFinished.of(cell.id, len(built), len(cells), (), one.status))
    return Builds(built[cell.id] for cell in cells)


@dataclass(frozen=True)
class Export:
    id: str
    dockerfile: str


def export(context: Context, name: str, output: Path | None, locked: bool) -> Export:
    cell = selection.one(context.config, name)
    if cell.env or cell.image or cell.folders:
        raise UsageError(
            f"{cell.id} uses an `env`, an `image` or a `path`, whose files cannot be pinned. "
            "Export a cell that names versions."
        )
    ((_, lock),) = context.resolve([cell], locked)
    if isinstance(lock, CellError):
        raise lock
    assert lock
    if cell.compiler or any(wheel.layer == BUILT for wheel in lock.wheels):
        raise UsageError(
            f"{cell.id} has a compiler or builds from source, which an export cannot repeat. "
            "`matrix build` makes its image."
        )
    dockerfile = standalone.dockerfile(cell, lock, context.config)
    if output:
        write_whole(output, dockerfile)
    return Export(cell.id, dockerfile)


def shell(context: Context, name: str, command: str | None, locked: bool) -> int:
    """On this process's own terminal. Returns the shell's exit status."""
    context.expand(Mode.of_run(locked))
    cell, pipeline = selection.one(context.config, name), context.pipeline(keep=False)
    prepared = pipeline.prepare(pipeline.admit(*context.resolve([cell], locked)[0]))
    (host,) = context.engine.hosts()
    words = ["/bin/sh", "-c", command] if command else ANY_SHELL
    # Through the probes, which alone can number the GPUs as the cell sees them.
    python = ProbePlan(context.config, prepared, host.placements()[0]).native_python
    words = [python, prepared.sandbox.site.probes, "exec", *words]
    launch = Launch(words, host.gpus, with_project=True, variables=cell.all_variables)
    return prepared.sandbox.interact(launch)
