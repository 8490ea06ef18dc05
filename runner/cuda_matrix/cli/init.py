"""write a matrix.yaml that starts from a project's files, or from what is installed"""

import json
import sys
from argparse import ArgumentParser, Namespace

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "project",
        nargs="?",
        metavar="PROJECT",
        help="its folder or one of its files (default: here, if its files name a framework)",
    )
    shared.configuration(parser)
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="start from this environment or interpreter (default with no project: python3)",
    )
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.add_argument("--json", action="store_true", help="only print what its files say")


def execute(options: Namespace) -> ExitCode:
    if options.json:
        print(json.dumps(api.read_project(options.project or ".").to_json(), indent=2))
        return ExitCode.OK
    path = api.init(**shared.arguments(options))
    flag = "" if str(path) == api.CONFIG else f" -c {path}"
    print(
        f"Wrote {path}. `matrix plan --resolve{flag}` shows what it would download, "
        f"and `matrix run{flag}` runs it.",
        file=sys.stderr,
    )
    return ExitCode.OK
