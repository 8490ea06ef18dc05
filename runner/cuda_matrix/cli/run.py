"""build every cell, probe it on the GPU, and tabulate what works"""

import bisect
import contextlib
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cuda_matrix.cli import options as shared
from cuda_matrix.cli.report import load
from cuda_matrix.report import formats
from cuda_matrix.support.errors import DiskFullError, ExitCode

if TYPE_CHECKING:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.model.cell import Cell
    from cuda_matrix.model.result import Result
    from cuda_matrix.run.folder import OutFolder


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    shared.only(parser)
    shared.engine(parser)
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        default=Path("matrix-results"),
        help="the folder for results.json and the logs (default: %(default)s)",
    )
    shared.gpus(parser)
    parser.add_argument(
        "--fresh", action="store_true", help="probe every cell again, whatever is cached"
    )
    parser.add_argument(
        "--drop-images",
        action="store_true",
        help="build one image at a time, and remove it once it is probed",
    )
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        type=Path,
        help="earlier results to compare with; then only a regression exits 1",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context

    context = Context(options)
    from cuda_matrix.report import diff, table
    from cuda_matrix.report.exit_code import exit_code
    from cuda_matrix.run import results_file
    from cuda_matrix.run.folder import OutFolder

    cells = context.selection()
    # Before the run, which may write to the same file.
    baseline = load(options.baseline) if options.baseline else None
    out = OutFolder.claim(options.out)
    with contextlib.closing(context.engine):
        entries = _measure(context, cells, out)
    written = _write(entries, out, context)
    print(results_file.dumps(entries) if options.json else "\n" + table.for_stdout(entries), end="")

    changes = None
    if baseline is not None:
        if options.only or options.shard:
            chosen = {cell.id for cell in cells}
            baseline = [result for result in baseline if result.id in chosen]
        changes = diff.compare(diff.for_one_machine(baseline, entries), entries)
        text = f"\nAgainst {options.baseline}:\n\n{table.render_changes(changes)}"
        print(text, end="", file=sys.stderr if options.json else sys.stdout)
    if written:
        context.progress.say(f"Results, reports and logs are in {out.path}")
    code = exit_code(entries, context.config, changes)
    return code if code or written else ExitCode.INCOMPLETE


def _measure(context: "Context", cells: "list[Cell]", out: "OutFolder") -> "list[Result]":
    """In the order of the cells. An interruption loses none that has finished."""
    from cuda_matrix.run import schedule
    from cuda_matrix.run.folder import Checkpoints

    coming = schedule.measure(context.pipeline, cells, context.answers(cells), out)
    places = {cell.id: place for place, cell in enumerate(cells)}
    entries: list[Result] = []
    checkpoints = Checkpoints(out)
    with contextlib.closing(coming):
        try:
            for entry in coming:
                bisect.insort(entries, entry, key=lambda result: places[result.id])
                if not entry.cached:
                    checkpoints.offer(entries)
        except BaseException:
            if entries:
                checkpoints.offer(entries, at_once=True)
            raise
    return entries


def _write(entries: "list[Result]", out: "OutFolder", context: "Context") -> bool:
    try:
        out.write_results(entries, complete=True)
        formats.write_reports(out, entries)
    except DiskFullError as error:
        context.progress.say(f"matrix: {error} Free some disk and run again.", style="red")
        return False
    return True
