"""probe the environment that you are in, and say what breaks and why"""

from argparse import ArgumentParser, Namespace

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--python",
        metavar="PATH",
        help="the environment or interpreter to check (default: the python3 on PATH)",
    )
    parser.add_argument(
        "--framework",
        metavar="NAME",
        dest="frameworks",
        action="append",
        default=[],
        help="only this one; may be repeated (default: each that is installed, else cublas)",
    )
    parser.add_argument(
        "--skip",
        metavar="NAME",
        action="append",
        default=[],
        help="a feature or GPU package not to probe; may be repeated",
    )
    shared.gpus(parser)
    shared.probing(parser)
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=120,
        help="for each probe (default: %(default)s)",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.views import check as view
    from cuda_matrix.tasks.check.examination import Examination

    display = terminal.Display()

    def show(event: api.Event) -> None:
        if isinstance(event, Examination) and not options.json:
            print("\n" + view.render(event), end="", flush=True)
        display(event)

    results = api.check(**shared.arguments(options, progress=show))
    if options.json:
        terminal.print_results(results, as_json=True)
    return results.exit_code
