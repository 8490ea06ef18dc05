"""turn results into a table, a page or a file for CI; several files merge"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cuda_matrix.report import formats
from cuda_matrix.support.errors import ExitCode

if TYPE_CHECKING:
    from cuda_matrix.model.result import Result


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", type=Path, nargs="+", help="a results.json, or its folder"
    )
    parser.add_argument("--format", choices=formats.FORMATS, default="table")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="--format json"
    )


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.report.merge import merge

    print(formats.render(options.format, merge(map(load, options.files))), end="")
    return ExitCode.OK


def load(path: Path) -> "list[Result]":
    from cuda_matrix.run.results_file import read

    run = read(path)
    if not run.complete:
        print(f"warning: {path} is from a run that did not finish.", file=sys.stderr)
    return [result.public() for result in run.results]
