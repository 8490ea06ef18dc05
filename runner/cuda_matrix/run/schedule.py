"""Takes many cells through the pipeline, so that downloads, builds and probes overlap."""

import contextlib
from collections.abc import Generator, Mapping, Sequence

from cuda_matrix.install import disk, layers
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.engine import Copies
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.result import Result
from cuda_matrix.resolve.locking import Resolution
from cuda_matrix.run import slots
from cuda_matrix.run.folder import OutFolder
from cuda_matrix.run.pipeline import Pipeline
from cuda_matrix.run.prober import PreparedCell
from cuda_matrix.support import workers

# The cells that are being made ready while others are probed.
AHEAD = 6


def measure(
    pipeline: Pipeline,
    cells: Sequence[Cell],
    answers: Mapping[str, Resolution],
    out: OutFolder | None,
) -> Generator[Result, None, None]:
    """The results as they come. Closing the generator stops the work, and clears up after it."""
    count = 0

    def announce(cell: Cell, results: list[Result]) -> list[Result]:
        nonlocal count
        count += 1
        verdicts = ", ".join(r.verdict + " (cached)" * r.cached for r in results)
        pipeline.progress.say(f"[{count}/{len(cells)}] {cell.id}: {verdicts}", style="bold")
        return results

    to_do = []
    for cell in cells:
        if results := pipeline.recall(cell, answers[cell.id], out):
            yield from announce(cell, results)
        else:
            to_do.append(cell)
    if not to_do:
        return
    copies = _warn_of_disk(pipeline, [answers[cell.id] for cell in to_do])
    has_gpu = any(target.gpu for target in pipeline.targets)
    width = (pipeline.engine.at_once or slots.most_at_once(has_gpu)) + AHEAD
    done = workers.as_done(
        lambda cell: pipeline.measure(cell, answers[cell.id], out),
        to_do,
        1 if copies and copies.one_at_a_time else width,
    )
    with contextlib.closing(done):
        for cell, results in done:
            yield from announce(cell, results)


def prepare(
    pipeline: Pipeline, cells: Sequence[Cell], answers: Mapping[str, Resolution]
) -> list[PreparedCell | CellError]:
    """Builds them without probing. The answers are in the cells' order."""
    _warn_of_disk(pipeline, [answers[cell.id] for cell in cells])
    found: dict[str, PreparedCell | CellError] = {}
    done = workers.as_done(lambda cell: pipeline.prepare(cell, answers[cell.id]), cells, AHEAD)
    with contextlib.closing(done):
        for cell, ready in done:
            found[cell.id] = ready
            outcome = ready.verdict if isinstance(ready, CellError) else "built"
            pipeline.progress.say(f"[{len(found)}/{len(cells)}] {cell.id}: {outcome}", style="bold")
    return [found[cell.id] for cell in cells]


def _warn_of_disk(pipeline: Pipeline, answers: Sequence[Resolution]) -> Copies | None:
    copies = None
    # An engine that does not answer is each cell's to report.
    with contextlib.suppress(CellError):
        copies = pipeline.engine.copies()
    stacks = [layers.downloads(answer) for answer in answers if isinstance(answer, Lock)]
    if warning := disk.shortage(stacks, pipeline.cache, copies):
        pipeline.progress.say(f"warning: {warning}", style="yellow")
    return copies
