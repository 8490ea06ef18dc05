"""build every cell, probe it on the GPU, and tabulate what works"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix.cli import options as shared
from cuda_matrix.cli.report import load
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
    parser.add_argument(
        "--baseline",
        metavar="FILE",
        type=Path,
        help="earlier results to compare with; then only a regression exits 1",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.judge.exit_code import exit_code
    from cuda_matrix.report import diff, results, table
    from cuda_matrix.report.folder import OutFolder

    context = Context(options)
    cells = context.selection()
    # Before the run, which may write to the same file.
    baseline = load(options.baseline) if options.baseline else None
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
    out.write_reports(entries)
    print(results.dumps(entries) if options.json else "\n" + table.for_stdout(entries), end="")

    changes = None
    if baseline is not None:
        if options.only or options.shard:
            baseline = [result for result in baseline if result.id in answers]
        changes = diff.compare(diff.for_one_machine(baseline, entries), entries)
        text = f"\nAgainst {options.baseline}:\n\n{table.render_changes(changes)}"
        print(text, end="", file=sys.stderr if options.json else sys.stdout)
    context.progress.say(f"Results, reports and logs are in {out.path}")
    return exit_code(entries, context.config, changes)
