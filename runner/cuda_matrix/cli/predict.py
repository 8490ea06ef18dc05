"""say which cells would run on a GPU that is not here, from their binaries"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix.cli import options as shared
from cuda_matrix.report import formats
from cuda_matrix.support.errors import ExitCode, UsageError


def declare(parser: ArgumentParser) -> None:
    machine(parser, required=True)
    shared.configuration(parser)
    shared.only(parser)
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="also write results.json and its reports there"
    )
    shared.json(parser)


def machine(parser: ArgumentParser, required: bool) -> None:
    parser.add_argument(
        "--gpu",
        metavar="NAME",
        required=required,
        help='the GPU to predict for: a model such as "RTX 5090", or a capability such as sm_120',
    )
    parser.add_argument(
        "--driver",
        metavar="VERSION",
        help="its driver, such as 570 (default: the newest that supports it)",
    )


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.report import table
    from cuda_matrix.run import results_file
    from cuda_matrix.run.folder import OutFolder
    from cuda_matrix.tasks.predict.machine import Hardware
    from cuda_matrix.tasks.predict.predictor import Predictor

    target = Hardware.named(options.gpu, options.driver)
    context = Context(options)
    cells = context.selection()
    out = options.out and OutFolder.claim(_free_of_measurements(options.out))
    predictor = Predictor(target, context.config, context.sources, context.cache, context.progress)
    answers = predictor.answers(cells)

    entries = []
    for number, cell in enumerate(cells, start=1):
        entries.append(predictor.predict(cell, answers[cell.id]))
        context.progress.say(
            f"[{number}/{len(cells)}] {cell.id}: {entries[-1].label}", style="bold"
        )
    print(results_file.dumps(entries) if options.json else "\n" + table.for_stdout(entries), end="")
    if out:
        out.write_results(entries, complete=True)
        formats.write_reports(out, entries)
    # InfrastructureError, such as the network's, stopped these before anything was known.
    unread = [entry for entry in entries if entry.verdict == "unknown" and not entry.evidence]
    return ExitCode.INCOMPLETE if unread else ExitCode.OK


def _free_of_measurements(folder: Path) -> Path:
    from cuda_matrix.run.results_file import read

    path = folder / "results.json"
    if path.is_file() and not all(result.is_prediction for result in read(path).results):
        raise UsageError(f"--out: {path} is from a real run. Name another folder for predictions.")
    return folder
