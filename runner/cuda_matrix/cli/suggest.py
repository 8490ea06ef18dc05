"""find the newest stack, or the smallest change, that works, and how to install it"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from cuda_matrix.cli import options as shared
from cuda_matrix.cli import predict
from cuda_matrix.model.errors import CellError
from cuda_matrix.support.errors import ExitCode, UsageError

if TYPE_CHECKING:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.tasks.predict.machine import Hardware
    from cuda_matrix.tasks.suggest.search import Run

CONFIG = Path("matrix.yaml")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "framework",
        metavar="FRAMEWORK",
        nargs="?",
        help="torch, tensorflow, jax, cupy or cublas (default: the one that is installed)",
    )
    parser.add_argument(
        "--keep",
        metavar="WHAT",
        action="append",
        default=[],
        help="what must not change, such as tensorflow==2.15, cuda=12.4 or python; may be repeated",
    )
    parser.add_argument(
        "--python", metavar="PATH", help="the environment to start from (default: python3)"
    )
    predict.machine(parser, required=False)
    parser.add_argument(
        "--tries",
        metavar="N",
        type=int,
        default=6,
        help="install at most this many stacks (default: %(default)s)",
    )
    parser.add_argument(
        "-c",
        "--config",
        metavar="FILE",
        type=Path,
        help=f"take indexes, channels, shapes and time limits from it (default: {CONFIG}, if any)",
    )
    parser.add_argument(
        "--engine", choices=["auto", "docker", "local"], default="auto", help="as for run"
    )
    shared.host(parser)
    # No stack that is only being tried is worth an image of its own.
    parser.set_defaults(link=True)
    shared.gpus(parser)
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.config.load import load
    from cuda_matrix.model.config import Config
    from cuda_matrix.model.errors import one_cell
    from cuda_matrix.tasks.predict.predictor import Predictor
    from cuda_matrix.tasks.suggest.attempts import Attempts
    from cuda_matrix.tasks.suggest.constraints import Constraints
    from cuda_matrix.tasks.suggest.install import Installation
    from cuda_matrix.tasks.suggest.search import Search
    from cuda_matrix.tasks.suggest.suggestion import Suggestion

    if options.tries < 1:
        raise UsageError("--tries must be 1 or more.")
    path = options.config or CONFIG
    config = load(path) if options.config or path.exists() else Config(path, ())
    wish = Constraints.parse(options.framework, options.keep, options.python, config)
    context = Context(options, config)
    machine, run = _where(options, context)
    predictor = Predictor(machine, config, context.sources, context.cache, context.progress)
    search = Search(wish, predictor, run, Attempts(context.progress), options.tries)
    try:
        with one_cell():
            found, commands = search.find(), []
            if found and found.lock:
                environment, uv = predictor.assemble(found.cell, found.lock), context.sources.uv
                commands = Installation(found.lock, environment, wish.python, config, uv).commands()
        answer = Suggestion(search, found, commands)
    except CellError as error:
        answer = Suggestion(search, None, [], error)
    print(json.dumps(answer.to_json(), indent=2) if options.json else f"\n{answer.render()}")
    return answer.exit_code


def _where(options: Namespace, context: "Context") -> "tuple[Hardware, Run | None]":
    """The machine to find a stack for, and how to run one there if it is this machine."""
    from cuda_matrix.run import schedule
    from cuda_matrix.tasks.predict.machine import Hardware

    if options.gpu is not None:
        return Hardware.named(options.gpu, options.driver), None
    (host,) = context.engine.hosts()
    if not host.gpus:
        why = f"The driver does not work: {host.fault}" if host.fault else "There is no GPU here"
        raise UsageError(
            f"{why}. A stack can only be predicted, so name the GPU, as in: "
            '--gpu "RTX 4090" --driver 570'
        )
    if options.driver is not None:
        return Hardware.of(host, options.driver), None
    return Hardware.of(host), lambda cell, lock: list(
        schedule.measure(context.pipeline, [cell], {cell.id: lock}, None)
    )
