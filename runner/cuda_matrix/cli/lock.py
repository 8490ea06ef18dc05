"""pin every cell's files in matrix.lock, without installing them"""

import json
from argparse import ArgumentParser, Namespace

from cuda_matrix.cli import options as shared
from cuda_matrix.cli import plan
from cuda_matrix.support.errors import ExitCode


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    parser.add_argument(
        "--upgrade", action="store_true", help="resolve every cell afresh, not only new ones"
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context
    from cuda_matrix.resolve.locking import Mode

    context = Context(options)
    cells = context.config.cells
    answers = context.locker.answer(cells, Mode.UPGRADE if options.upgrade else Mode.REWRITE)
    entries = [
        {"id": c.id, "requested": c.requested(), **plan.describe(answers[c.id])} for c in cells
    ]
    print(
        json.dumps({"cells": entries}, indent=2)
        if options.json
        else plan.render({"cells": entries})
    )
    code = plan.code_for(entries)
    if code is ExitCode.OK:
        context.progress.say(f"Wrote {context.config.lock_path}")
    return code
