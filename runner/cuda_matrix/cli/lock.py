"""pin every cell's files in matrix.lock, without installing them"""

import sys
from argparse import ArgumentParser, Namespace

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import plan
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    parser.add_argument(
        "--upgrade", action="store_true", help="resolve every cell afresh, not only new ones"
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    cells = api.lock(**shared.arguments(options))
    plan.show({"cells": [cell.to_json() for cell in cells]}, options.json)
    if cells.exit_code is ExitCode.OK:
        print(f"Wrote {options.config.with_suffix('.lock')}", file=sys.stderr)
    return cells.exit_code
