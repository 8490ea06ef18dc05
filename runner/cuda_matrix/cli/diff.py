"""say what broke and what was mended between two results files"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix.cli.report import load
from cuda_matrix.support.errors import ExitCode


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", type=Path, help="a results.json, or its folder")
    parser.add_argument("new", metavar="NEW", type=Path, help="likewise")
    parser.add_argument("--format", choices=["table", "markdown", "json"], default="table")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="--format json"
    )


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.report import diff, markdown, table

    changes = diff.compare(load(options.old), load(options.new))
    if options.format == "json":
        print(json.dumps({"changes": [change.to_json() for change in changes]}, indent=2))
    else:
        print((table if options.format == "table" else markdown).render_changes(changes), end="")
    return diff.exit_code(changes)
