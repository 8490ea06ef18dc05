"""say what broke and what was fixed between two results files"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from cuda_matrix import api
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", type=Path, help="a results.json, or its folder")
    parser.add_argument("new", metavar="NEW", type=Path, help="likewise")
    parser.add_argument("--format", choices=["table", "markdown", "json"], default="table")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="--format json"
    )


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.report import markdown, table

    changes = api.diff(options.old, options.new, progress=terminal.Display())
    if options.format == "json":
        terminal.print_json({"changes": [change.to_json() for change in changes]})
    else:
        print((table if options.format == "table" else markdown).render_changes(changes), end="")
    return changes.exit_code
