"""find the newest stack, or the smallest change, that works, and how to install it"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import predict, terminal
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "framework",
        metavar="FRAMEWORK",
        nargs="?",
        help="torch, tensorflow, jax, cupy or cublas (default: the one that is installed)",
    )
    parser.add_argument(
        "--project",
        metavar="PATH",
        type=Path,
        help="find the smallest change to this project's files, and print it as a diff",
    )
    parser.add_argument("--write", action="store_true", help="apply that diff")
    parser.add_argument(
        "--keep",
        metavar="WHAT",
        action="append",
        default=[],
        help="what must not change, such as tensorflow==2.15, cuda=12.4, python or a package",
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
        help="look at no more than this many stacks (default: %(default)s)",
    )
    parser.add_argument(
        "-c",
        "--config",
        metavar="FILE",
        type=Path,
        help="take indexes, channels, shapes and time limits from it (default: any matrix.yaml)",
    )
    parser.add_argument(
        "--engine", choices=["auto", "docker", "local"], default="auto", help="as for run"
    )
    shared.host(parser)
    shared.gpus(parser)
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.views import suggest as view

    suggestion = api.suggest(**shared.arguments(options))
    if options.json:
        terminal.print_json(suggestion.to_json())
    else:
        print(f"\n{view.render(suggestion)}")
    return suggestion.exit_code
