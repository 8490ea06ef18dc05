"""write a matrix.yaml that starts from what is installed here"""

import sys
from argparse import ArgumentParser, Namespace

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the environment or interpreter to start from (default: the python3 on PATH)",
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def execute(options: Namespace) -> ExitCode:
    path = api.init(options.config, python=options.python, force=options.force)
    flag = "" if str(path) == api.CONFIG else f" -c {path}"
    print(
        f"Wrote {path}. `matrix plan --resolve{flag}` shows what it would download, "
        f"and `matrix run{flag}` runs it.",
        file=sys.stderr,
    )
    return ExitCode.OK
