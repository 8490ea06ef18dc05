"""write a standalone Dockerfile for one cell, with exact pins"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    shared.cell(parser)
    shared.configuration(parser)
    shared.locked(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="write it here, not to standard output"
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    exported = api.export(**shared.arguments(options))
    if options.json:
        terminal.print_json(asdict(exported))
    elif not options.output:
        print(exported.dockerfile, end="")
    return ExitCode.OK
