"""list the GPUs that a library, folder, wheel or environment has code for, and what it needs"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode
from cuda_matrix.support.text import plain


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path",
        metavar="PATH",
        type=Path,
        help="a library, executable, object, static archive, wheel, folder or environment",
    )
    parser.add_argument(
        "--gpu", metavar="NAME", help="also say whether each file runs on this GPU, such as H100"
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.views import inspect as view

    listing = api.inspect(options.path, gpu=options.gpu)
    if options.json:
        terminal.print_json(listing.to_json())
    else:
        print(view.render(listing, terminal.width()), end="")
    for path, problem in listing.unreadable.items():
        print(plain(f"matrix: {path} {problem}."), file=sys.stderr)
    return listing.exit_code
