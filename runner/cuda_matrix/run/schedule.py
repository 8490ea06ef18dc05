"""Takes many cells through the pipeline, so that downloads, builds and probes overlap."""

import contextlib
from collections.abc import Generator, Sequence

from cuda_matrix.install import disk, layers
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.engine import Copies, PreparedCell
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.lock import Lock, Resolution
from cuda_matrix.run import slots
from cuda_matrix.run.pipeline import CellRun, Pipeline
from cuda_matrix.support import workers

# The cells that are being made ready while others are probed.
AHEAD = 6

ResolvedCells = Sequence[tuple[Cell, Resolution]]


def run(pipeline: Pipeline, cells: ResolvedCells) -> Generator[list[CellRun], None, None]:
    """Each cell's runs as they come. Closing the generator stops the work, and clears up."""
    jobs = []
    for cell, resolution in cells:
        try:
            runs = pipeline.recall(job := pipeline.admit(cell, resolution))
        except CellError as error:
            runs = pipeline.stopped(cell, resolution, error)
        if runs:
            yield runs
        else:
            jobs.append(job)
    if not jobs:
        return
    copies = _warn_of_disk(pipeline, [job.recipe.lock for job in jobs])
    has_gpu = any(placement.gpu for placement in pipeline.placements)
    width = (pipeline.engine.at_once or slots.most_at_once(has_gpu)) + AHEAD
    done = workers.as_done(pipeline.run, jobs, 1 if copies and copies.one_at_a_time else width)
    with contextlib.closing(done):
        yield from (runs for _, runs in done)


def prepare(
    pipeline: Pipeline, cells: ResolvedCells
) -> Generator[tuple[Cell, PreparedCell | CellError], None, None]:
    """Builds them without probing."""

    def attempt(resolved: tuple[Cell, Resolution]) -> PreparedCell | CellError:
        try:
            return pipeline.prepare(pipeline.admit(*resolved))
        except CellError as error:
            return error

    _warn_of_disk(pipeline, [resolution for _, resolution in cells])
    with contextlib.closing(workers.as_done(attempt, cells, AHEAD)) as done:
        yield from ((cell, prepared) for (cell, _), prepared in done)


def _warn_of_disk(pipeline: Pipeline, resolutions: Sequence[Resolution]) -> Copies | None:
    copies = None
    # An engine that does not answer is each cell's to report.
    with contextlib.suppress(CellError):
        copies = pipeline.engine.copies()
    stacks = [layers.downloads(one) for one in resolutions if isinstance(one, Lock)]
    if warning := disk.shortage(stacks, pipeline.installer.cache, copies):
        pipeline.installer.progress.warn(warning)
    return copies
