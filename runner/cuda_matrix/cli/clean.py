"""show what this tool keeps on the disk, and free it"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.cli import terminal
from cuda_matrix.model.enums import ExitCode
from cuda_matrix.support.text import size


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kinds",
        metavar="KIND",
        nargs="*",
        help="images, packages, kernels or observations (default: all)",
    )
    parser.add_argument("-n", "--dry-run", action="store_true", help="only show it")
    shared.host(parser)
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    found = api.clean(
        *options.kinds, dry_run=options.dry_run, host=options.host, progress=terminal.Display()
    )
    if options.json:
        terminal.print_json(asdict(found))
        return found.exit_code
    for item in found.items:
        freed = "" if item["bytes"] is None else size(item["bytes"])
        print(f"{item['kind']:14}{freed:>9}  {item['what']}")
    if found.kept:
        print("These could not be removed:", *found.kept, sep="\n  ")
    elif found.items:
        print(f"{'Freed' if found.removed else 'This would free'} {size(found.bytes)}.")
    else:
        print("There is nothing to remove.")
    return found.exit_code
