"""build every cell's image, without probing it"""

import contextlib
import json
from argparse import ArgumentParser, Namespace

from cuda_matrix.cli import options as shared
from cuda_matrix.model.errors import CellError
from cuda_matrix.support.errors import ExitCode


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    shared.only(parser)
    shared.engine(parser)
    parser.add_argument(
        "--push",
        action="store_true",
        help="make self-contained images, and push them to --registry",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from tabulate import tabulate

    from cuda_matrix.cli.context import Context
    from cuda_matrix.run import schedule

    context = Context(options)
    cells = context.selection()
    with contextlib.closing(context.engine):
        prepared = schedule.prepare(context.pipeline, cells, context.answers(cells))

    entries: list[dict[str, str | None]] = []
    incomplete = False
    for cell, ready in zip(cells, prepared, strict=True):
        if isinstance(ready, CellError):
            entry = {"status": ready.verdict, "reason": ready.reason, "advice": ready.advice}
            entries.append({"id": cell.id, "image": None, **entry})
            incomplete |= ready.verdict != "unavailable" or cell.included
        else:
            sandbox = ready.sandbox
            where = {"image": sandbox.image, "prefix": sandbox.site.prefix}
            entries.append({"id": cell.id, "status": "built", **where})

    if options.json:
        print(json.dumps({"cells": entries}, indent=2))
    else:
        rows = [[e["id"], e["image"] or e.get("prefix") or e["status"]] for e in entries]
        print(tabulate(rows, ["id", "built as"], disable_numparse=True))
        for cell, ready in zip(cells, prepared, strict=True):
            if isinstance(ready, CellError):
                print(f"{cell.id}: {ready.in_full}")
    nothing = entries and all(entry["status"] != "built" for entry in entries)
    return ExitCode.INCOMPLETE if incomplete or nothing else ExitCode.OK
