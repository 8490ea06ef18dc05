"""write a standalone Dockerfile for one cell, with exact pins"""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix.cli import options as shared
from cuda_matrix.model.errors import CellError
from cuda_matrix.support.errors import ExitCode, UsageError


def declare(parser: ArgumentParser) -> None:
    shared.cell(parser)
    shared.configuration(parser)
    shared.locked(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, help="write it here, not to standard output"
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.engines.build import standalone
    from cuda_matrix.model.cell import LocalPath
    from cuda_matrix.support.files import write_whole

    context = Context(options)
    cell = context.cell(options.cell)
    if cell.env or cell.image or any(isinstance(s, LocalPath) for s in (cell.cuda, cell.cudnn)):
        raise UsageError(
            f"{cell.id} uses an `env`, an `image` or a `path`, whose files cannot be pinned. "
            "Export a cell that names versions."
        )
    lock = context.answers([cell])[cell.id]
    assert lock
    try:
        if isinstance(lock, CellError):
            raise lock
        dockerfile = standalone.dockerfile(cell, lock, context.config)
    except CellError as error:
        print(f"matrix: {cell.id}: {error.in_full}", file=sys.stderr)
        return ExitCode.INCOMPLETE
    if options.output:
        write_whole(options.output, dockerfile)
    if options.json:
        print(json.dumps({"id": cell.id, "dockerfile": dockerfile}, indent=2))
    elif not options.output:
        print(dockerfile, end="")
    return ExitCode.OK
