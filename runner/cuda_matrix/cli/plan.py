"""list the cells, without running them"""

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from cuda_matrix.cli import options as shared
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.result import AXES
from cuda_matrix.support.errors import ExitCode

if TYPE_CHECKING:
    from cuda_matrix.resolve.locking import Resolution


def declare(parser: ArgumentParser) -> None:
    shared.configuration(parser)
    shared.only(parser)
    parser.add_argument(
        "--resolve",
        action="store_true",
        help="also ask the indexes what each cell would install, and its size; writes no lock",
    )
    shared.json(parser)


def execute(options: Namespace) -> ExitCode:
    from cuda_matrix.cli.context import Context

    context = Context(options)
    cells = context.selection()
    plan: dict[str, Any] = {"cells": [{"id": c.id, "requested": c.requested()} for c in cells]}
    if options.resolve:
        from cuda_matrix.model.lock import Lock, identity
        from cuda_matrix.resolve.locking import Mode

        answers = context.locker.answer(cells, Mode.LOOK)
        for entry in plan["cells"]:
            entry.update(describe(answers[entry["id"]]))
        locks = [answer for answer in answers.values() if isinstance(answer, Lock)]
        plan["bytes"] = sum({identity(p): p.size or 0 for x in locks for p in x.packages}.values())
    print(json.dumps(plan, indent=2) if options.json else render(plan))
    return code_for(plan["cells"])


def describe(answer: "Resolution") -> dict[str, Any]:
    if answer is None:
        return {"availability": "existing", "bytes": 0}
    if isinstance(answer, CellError):
        return {"availability": answer.verdict, "reason": answer.reason, "advice": answer.advice}
    return {
        "availability": "available",
        "resolved": {axis: getattr(answer, axis) for axis in AXES},
        "notes": [vars(note) for note in answer.notes],
        "bytes": sum(package.size or 0 for package in answer.packages),
    }


def code_for(entries: list[dict[str, Any]]) -> ExitCode:
    incomplete = any(entry.get("availability") == "error" for entry in entries)
    return ExitCode.INCOMPLETE if incomplete else ExitCode.OK


def render(plan: dict[str, Any]) -> str:
    from tabulate import tabulate

    from cuda_matrix.support.text import size

    rows, remarks = [], []
    for entry in plan["cells"]:
        values = entry.get("resolved") or entry["requested"]
        row = [entry["id"], entry["requested"]["framework"], *(_text(values[a]) for a in AXES)]
        if "availability" in entry:
            row.append(size(entry["bytes"]) if entry.get("bytes") else entry["availability"])
        rows.append(row)
        if "reason" in entry:
            remarks.append(f"{entry['id']}: {entry['reason']} {entry['advice']}")
        remarks += [f"{entry['id']}: {note['text']}." for note in entry.get("notes", ())]
    headers = [
        "id",
        "framework",
        *AXES,
        *["download"] * any("availability" in entry for entry in plan["cells"]),
    ]
    total = f"{len(rows)} cell{'s' * (len(rows) != 1)}"
    if "bytes" in plan:
        total += f", {size(plan['bytes'])} to download into an empty cache"
    table = tabulate(rows, headers, disable_numparse=True)
    return "\n\n".join(filter(None, [table, "\n".join(remarks), total]))


def _text(value: Any) -> str:
    return str(value["path"] if isinstance(value, dict) else value or "-")
