"""open a shell in one cell, with the GPU attached"""

from argparse import ArgumentParser, Namespace

from cuda_matrix.cli import options as shared
from cuda_matrix.support.progress import Progress


def declare(parser: ArgumentParser) -> None:
    shared.cell(parser)
    shared.configuration(parser)
    shared.engine(parser)
    shared.gpus(parser)
    parser.add_argument("--run", metavar="COMMAND", help="run this in place of a prompt")


def execute(options: Namespace) -> int:
    """Exits as the shell does. It has no Python function, since it takes over the terminal."""
    from cuda_matrix.run.context import Context
    from cuda_matrix.tasks import build

    engine = shared.arguments(options, interactive=True)
    config, cell, command, locked = map(engine.pop, ("config", "cell", "run", "locked"))
    with Context(config, Progress(engine.pop("progress")), engine) as context:
        return build.shell(context, cell, command, locked)
