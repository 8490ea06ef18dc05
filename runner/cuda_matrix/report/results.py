"""`results.json`: one entry for each cell and GPU. Every table and exit code comes from these."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from cuda_matrix.errors import UsageError

SCHEMA = 1
AXES = ("version", "cuda", "cudnn", "python")
VERDICTS = ("pass", "fail", "untested", "unavailable", "error")


@dataclass(frozen=True, kw_only=True)
class Result:
    id: str
    requested: dict[str, Any]
    resolved: dict[str, str | None]
    fingerprint: str | None = None
    measured_at: str
    tool_version: str
    source: str = "measured"
    host: dict[str, Any]
    engine: str
    image: str | None = None
    cached: bool = False
    verdict: str
    cause: str
    reason: str
    advice: str
    # The `why` of the `expect:` entry that names this verdict; None if none does.
    expected: str | None = None
    notes: list[dict[str, str]] = field(default_factory=list)
    # The loader variables that an `env:` or an `image:` ran with.
    variables: dict[str, str] = field(default_factory=dict)
    loaded: list[dict[str, Any]] = field(default_factory=list)
    probes: list[dict[str, Any]] = field(default_factory=list)
    log: str | None = None


def dumps(results: Sequence[Result], complete: bool) -> str:
    """`complete` is false while a run is under way, and stays so if it is interrupted."""
    document = {"schema": SCHEMA, "complete": complete, "cells": list(map(asdict, results))}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def read(path: Path) -> list[Result]:
    try:
        document = json.loads(path.read_bytes())
        if document["schema"] != SCHEMA:
            raise UsageError(
                f"{path} has schema {document['schema']}, and this release reads {SCHEMA}. "
                "Upgrade cuda-matrix."
            )
        return [Result(**entry) for entry in document["cells"]]
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}.") from error
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{path} is not a whole results.json from `matrix run`.") from error
