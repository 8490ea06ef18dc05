"""name the cause of the failure in a log, and the remedy"""

import json
import shutil
import sys
import zlib
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from cuda_matrix.cli import options as shared
from cuda_matrix.support.errors import ExitCode, UsageError

if TYPE_CHECKING:
    from cuda_matrix.analysis.logs.scan import Scan

WIDEST = 100


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a program's output; - is standard input")
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.views import diagnose
    from cuda_matrix.tasks.diagnose import reasoning

    diagnosis = reasoning.diagnose(_read(options.log))
    if options.json:
        print(json.dumps(diagnosis.to_json(), indent=2))
    else:
        print(diagnose.render(diagnosis, min(shutil.get_terminal_size().columns, WIDEST)), end="")
    return ExitCode.OK


def _read(name: str) -> "Scan":
    from cuda_matrix.analysis.logs import reading, scan

    piped = name == "-"
    if piped and sys.stdin and sys.stdin.isatty():
        print("Paste the log, then press Ctrl-D.", file=sys.stderr)
    try:
        with open(0 if piped else name, "rb", closefd=not piped) as stream:
            return scan.scan(reading.chunks(stream))
    except (OSError, EOFError, zlib.error) as error:
        why = getattr(error, "strerror", None) or f"its compression is damaged ({error})"
        raise UsageError(f"cannot read {'standard input' if piped else name}: {why}.") from error
