"""build every cell, probe it on the GPU, and tabulate what works"""

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix.cli import options as shared
from cuda_matrix.errors import ExitCode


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
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.judge.exit_code import exit_code
    from cuda_matrix.report import results, table
    from cuda_matrix.report.folder import OutFolder

    context = Context(options)
    cells = context.cells(options.only)
    out = OutFolder.claim(options.out)
    pipeline = context.pipeline
    answers = context.answers(cells)

    entries = []
    for number, cell in enumerate(cells, start=1):
        context.progress.say(f"[{number}/{len(cells)}] {cell.id}", style="bold")
        for entry in pipeline.measure(cell, answers[cell.id], out):
            entries.append(entry)
            context.progress.say(f"  {entry.verdict}")
            # As it goes, so that an interruption loses no finished cell.
            out.write_results(entries, complete=False)
    out.write_results(entries, complete=True)

    if options.json:
        print(results.dumps(entries, complete=True), end="")
    else:
        terminal = sys.stdout.isatty()
        width = shutil.get_terminal_size((160, 24)).columns
        print(
            "\n" + table.render(entries, width, terminal and not os.environ.get("NO_COLOR")), end=""
        )
    context.progress.say(f"Results and logs are in {out.path}")
    return exit_code(entries, context.config)
