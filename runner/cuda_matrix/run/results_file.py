"""Reads a `results.json`, and refuses clearly what is not one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from cuda_matrix.model.result import AXES, PREDICTIONS, VERDICTS, Result
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.versions import AUTO

MAYBE_TEXT = (str, type(None))
NUMBER = (int, float, type(None))
# A dict is an object whose keys have these shapes where present, and a list is an array of one
# shape. Looser than the JSON Schema: it asks only for what the reports rely on.
SHAPE: dict[str, Any] = {
    **dict.fromkeys(["id", "measured_at", "verdict", "cause", "source", "output", "config"], str),
    **dict.fromkeys(["reason", "advice", "tool_version", "engine"], MAYBE_TEXT),
    **dict.fromkeys(["fingerprint", "image", "expected", "log"], MAYBE_TEXT),
    "requested": {
        **dict.fromkeys(["framework", "version", "python", "env", "image"], MAYBE_TEXT),
        **dict.fromkeys(["cuda", "cudnn"], (*MAYBE_TEXT, dict)),
    },
    "resolved": dict.fromkeys(AXES, MAYBE_TEXT),
    "host": {**dict.fromkeys(["gpu", "capability", "driver"], MAYBE_TEXT), "index": NUMBER},
    "variables": {},
    "notes": [{"kind": str, "text": str}],
    "loaded": [{"library": str, **dict.fromkeys(["version", "path", "origin"], MAYBE_TEXT)}],
    "probes": [{"name": str, "outcome": str, "detail": MAYBE_TEXT, "seconds": NUMBER}],
    "evidence": [dict.fromkeys(["part", "prediction", "detail", "path"], MAYBE_TEXT)],
}
SCHEMA = 1
REQUIRED = ("id", "requested", "measured_at")
KNOWN = {known.name for known in fields(Result)} - {"unknown"}


@dataclass(frozen=True)
class Run:
    results: list[Result]
    complete: bool


def read(path: Path) -> Run:
    """`path` is the file, or the folder that a run left."""
    path = path / "results.json" if path.is_dir() else path
    try:
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        where = f"{path}:{error.lineno}" if isinstance(error, json.JSONDecodeError) else path
        raise UsageError(f"{where}: this is not JSON, or it was cut short.") from error
    schema = document.get("schema") if isinstance(document, dict) else None
    if isinstance(schema, int) and schema > SCHEMA:
        raise UsageError(
            f"{path} has schema {schema}, and this release reads {SCHEMA}. Upgrade cuda-matrix."
        )
    if schema != SCHEMA or not isinstance(document.get("cells"), list):
        raise UsageError(f"{path} is not a results.json from `matrix run`.")
    results = []
    for index, entry in enumerate(document["cells"]):
        try:
            results.append(_result(entry))
        except (ValueError, OverflowError) as error:
            raise UsageError(f"{path}: cells[{index}] is damaged: {error}.") from error
    return Run(results, complete=document.get("complete") is not False)


def _result(entry: Any) -> Result:
    if isinstance(entry, dict) and isinstance(entry.get("notes"), list):
        entry["notes"] = [_note(note) for note in entry["notes"]]
    _check(entry, SHAPE, "it")
    _take_outcome(entry)
    for name in REQUIRED:
        if name not in entry:
            raise ValueError(f"it has no {name}")
    if not entry["requested"].get("framework"):
        raise ValueError("its request names no framework")
    for name, key in (("loaded", "library"), ("probes", "name"), ("probes", "outcome")):
        if not all(key in item for item in entry.get(name, ())):
            raise ValueError(f"an entry of its {name} has no {key}")
    entry["requested"] |= {axis: entry["requested"].get(axis) or AUTO for axis in AXES}
    entry["resolved"] = dict.fromkeys(AXES) | entry.get("resolved", {})
    entry.setdefault("host", {})
    result = Result(
        **{name: value for name, value in entry.items() if name in KNOWN and value is not None},
        unknown={name: value for name, value in entry.items() if name not in KNOWN},
    )
    result.time  # noqa: B018 - raises if it is no time
    return result


def _take_outcome(entry: dict[str, Any]) -> None:
    predicted = entry.get("source") == "predicted"
    name, words = ("prediction", PREDICTIONS) if predicted else ("verdict", VERDICTS)
    if name not in entry:
        raise ValueError(f"it has no {name}")
    if entry[name] not in words:
        raise ValueError(f"there is no {name} {entry[name]!r}")
    entry["verdict"] = entry.pop(name)


def _note(note: Any) -> Any:
    if isinstance(note, str):
        kind, _, text = note.partition(":")
        return {"kind": kind, "text": text.strip() or kind}
    return {"kind": "note", "text": ""} | note if isinstance(note, dict) else note


def _check(value: Any, shape: Any, name: str) -> None:
    if not isinstance(value, type(shape) if isinstance(shape, dict | list) else shape):
        raise ValueError(f"{name} has the wrong type")
    if isinstance(shape, dict):
        for key in shape.keys() & set(value):
            _check(value[key], shape[key], key)
    elif isinstance(shape, list):
        for item in value:
            _check(item, shape[0], f"an entry of {name}")


def dumps(results: Sequence[Result], complete: bool = True) -> str:
    """`complete` is false while a run is under way, and stays so if it is interrupted."""
    cells = [result.to_json() for result in results]
    document = {"schema": SCHEMA, "complete": complete, "cells": cells}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
