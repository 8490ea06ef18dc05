"""open a shell in one cell, with the GPU attached"""

import sys
from argparse import ArgumentParser, Namespace

from cuda_matrix.cli import options as shared
from cuda_matrix.model.errors import CellError
from cuda_matrix.support.errors import ExitCode

ANY_SHELL = ["/bin/sh", "-c", "if command -v bash >/dev/null; then exec bash; else exec sh; fi"]


def declare(parser: ArgumentParser) -> None:
    shared.cell(parser)
    shared.configuration(parser)
    shared.engine(parser)
    shared.gpus(parser)
    parser.add_argument("--run", metavar="COMMAND", help="run this in place of a prompt")


def execute(options: Namespace) -> int:
    """Exits as the shell does."""
    from cuda_matrix.cli.context import Context
    from cuda_matrix.model.engine import Launch

    context = Context(options)
    cell = context.cell(options.cell)
    pipeline = context.pipeline
    ready = pipeline.prepare(cell, context.answers([cell])[cell.id])
    (host,) = context.engine.hosts()
    command = ["/bin/sh", "-c", options.run] if options.run else ANY_SHELL
    try:
        if isinstance(ready, CellError):
            raise ready
        return ready.sandbox.interact(Launch(command, host.gpus, with_project=True))
    except CellError as error:
        print(f"matrix: {cell.id}: {error.in_full}", file=sys.stderr)
        return ExitCode.INCOMPLETE
