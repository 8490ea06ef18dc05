"""build every cell's image, without probing it"""

from argparse import ArgumentParser, Namespace

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    shared.only(parser)
    shared.engine(parser)
    parser.add_argument(
        "--push",
        action="store_true",
        help="make self-contained images, and push them to --registry",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from tabulate import tabulate

    cells = api.build(**shared.arguments(options))
    if options.json:
        terminal.print_json({"cells": [cell.to_json() for cell in cells]})
    else:
        rows = [[cell.id, cell.image or cell.prefix or cell.status] for cell in cells]
        errors = [f"{cell.id}: {cell.error.in_full}" for cell in cells if cell.error]
        print(tabulate(rows, ["id", "built as"], disable_numparse=True), *errors, sep="\n")
    return cells.exit_code
