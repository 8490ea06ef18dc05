"""list the GPUs that a library, folder, wheel or environment has code for, and what it needs"""

import json
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix.cli import options as shared
from cuda_matrix.support.errors import ExitCode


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
    from cuda_matrix.catalog import gpus
    from cuda_matrix.support.text import plain
    from cuda_matrix.tasks.inspect import Listing

    capability = None if options.gpu is None else gpus.find(options.gpu).capability
    listing = Listing.of(options.path)
    if options.json:
        print(json.dumps(listing.to_json(capability), indent=2))
    else:
        print(listing.render(capability, shutil.get_terminal_size((160, 24)).columns), end="")
    for path, problem in listing.unreadable.items():
        print(plain(f"matrix: {path} {problem}."), file=sys.stderr)
    return ExitCode.USAGE if listing.unreadable else ExitCode.OK
