"""say which cells would run on a GPU that is not here, from their binaries"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode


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
        action="append",
        required=required,
        help='the GPU to predict for, such as "RTX 5090", g5.xlarge or sm_120; may be a list',
    )
    parser.add_argument(
        "--driver",
        metavar="VERSION",
        help="its driver, such as 570 (default: the newest that supports it)",
    )


def execute(options: Namespace) -> ExitCode:
    results = api.predict(**shared.arguments(options))
    terminal.print_results(results, options.json)
    return results.exit_code
