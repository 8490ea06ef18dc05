"""write a matrix.yaml that starts from what is installed here"""

import sys
from argparse import ArgumentParser, Namespace

from cuda_matrix.cli import options as shared
from cuda_matrix.support.errors import ExitCode, UsageError


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the environment or interpreter to start from (default: the python3 on PATH)",
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.support.files import write_whole
    from cuda_matrix.tasks import init

    if options.config.exists() and not options.force:
        raise UsageError(f"{options.config} exists. Name another with -c, or pass --force.")
    write_whole(options.config, init.write(options.python, options.config.absolute().parent))
    flag = "" if str(options.config) == "matrix.yaml" else f" -c {options.config}"
    print(
        f"Wrote {options.config}. `matrix plan --resolve{flag}` shows what it would download, "
        f"and `matrix run{flag}` runs it.",
        file=sys.stderr,
    )
    return ExitCode.OK
