"""probe the environment that you are in, and say what breaks and why"""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from cuda_matrix.cli import options as shared
from cuda_matrix.support.errors import ExitCode, UsageError
from cuda_matrix.support.text import did_you_mean


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the environment or interpreter to check (default: the python3 on PATH)",
    )
    parser.add_argument(
        "--framework",
        metavar="NAME",
        action="append",
        default=[],
        help="only this one; may be repeated (default: each that is installed, else cublas)",
    )
    shared.gpus(parser)
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        default=120,
        help="for each probe (default: %(default)s)",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.system import devices

    survey = devices.begin_survey()
    from cuda_matrix.cli.views import check
    from cuda_matrix.install import existing
    from cuda_matrix.report.exit_code import exit_code
    from cuda_matrix.run import results_file
    from cuda_matrix.support.cache import Cache
    from cuda_matrix.support.progress import Progress
    from cuda_matrix.tasks.check import examination

    names = list(map(_framework, options.framework))
    python = existing.chosen_interpreter(options.python)
    config = examination.configuration(python, names, options.timeout)
    here, progress = devices.select(survey(), options.gpus), Progress()
    progress.say(f"Checking {python.executable} (Python {python.version})")
    entries = []
    for found in examination.Examiner(config, python, here, Cache.default(), progress).examine():
        entries.append(found.to_result())
        if not options.json:
            print("\n" + check.render(found), end="", flush=True)
    if options.json:
        print(results_file.dumps(entries), end="")
    return exit_code(entries, config)


def _framework(typed: str) -> str:
    from cuda_matrix.catalog import frameworks

    known = frameworks.by_any_name()
    if typed.lower() not in known:
        raise UsageError(f"there is no framework '{typed}'. {did_you_mean(typed, known)}")
    return known[typed.lower()]


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"'{text}' is not a number of seconds above 0")
