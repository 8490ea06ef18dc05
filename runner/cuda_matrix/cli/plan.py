"""list the cells, without running them"""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from cuda_matrix import api
from cuda_matrix.cli import options as shared
from cuda_matrix.model.cell import AXES
from cuda_matrix.model.enums import ExitCode
from cuda_matrix.support.text import counted, size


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
    cells = api.plan(**shared.arguments(options))
    total = {"bytes": cells.bytes} if options.resolve else {}
    show({"cells": [cell.to_json() for cell in cells], **total}, options.json)
    return cells.exit_code


def show(plan: dict[str, Any], as_json: bool) -> None:
    print(json.dumps(plan, indent=2) if as_json else _render(plan))


def _render(plan: dict[str, Any]) -> str:
    from tabulate import tabulate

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
    total = counted(len(rows), "cell")
    if "bytes" in plan:
        total += f", {size(plan['bytes'])} to download into an empty cache"
    table = tabulate(rows, headers, disable_numparse=True)
    return "\n\n".join(filter(None, [table, "\n".join(remarks), total]))


def _text(value: Any) -> str:
    return str(value["path"] if isinstance(value, dict) else value or "-")
