"""What messages mean. `data/symptoms.yaml` explains the fields."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.phrases import Phrase
from cuda_matrix.support.versions import Span


class Weight(IntEnum):
    """The heaviest first."""

    ROOT = 0
    ERROR = 1
    WARNING = 2
    EFFECT = 3
    VAGUE = 4
    HINT = 5
    FAILURE = 6
    DOUBT = 7
    HARMLESS = 8


@dataclass(frozen=True)
class Explanation:
    meaning: str
    advice: str


@dataclass(frozen=True, eq=False)
class Symptom:
    phrases: tuple[Phrase, ...]
    after: re.Pattern[str] | None
    cause: str | None
    candidates: tuple[str, ...]
    weight: Weight
    no_kernel: bool
    is_final: bool
    likely: Mapping[str, Span]
    meaning: str
    advice: str
    cell_advice: str
    command: str
    # In a cell, not the stack's fault.
    is_error: bool


@cache
def known() -> tuple[Symptom, ...]:
    return tuple(map(_symptom, datafiles.read("symptoms")))


@cache
def causes() -> dict[str, Explanation]:
    return {name: Explanation(**entry) for name, entry in datafiles.read("causes").items()}


def _symptom(entry: dict[str, Any]) -> Symptom:
    usual = causes()[entry.get("cause", "unknown")]
    advice = entry.get("advice", usual.advice)
    return Symptom(
        phrases=tuple(map(Phrase, entry["text"].splitlines() + _numbered(entry))),
        after=re.compile(entry["after"]) if "after" in entry else None,
        cause=entry.get("cause"),
        candidates=tuple(entry.get("candidates", ())),
        weight=Weight[entry.get("weight", "error").upper()],
        no_kernel=datafiles.flag(entry, "no_kernel"),
        is_final=datafiles.flag(entry, "final"),
        likely={cause: Span.parse(span) for cause, span in entry.get("likely", {}).items()},
        meaning=entry.get("meaning", usual.meaning),
        advice=advice,
        cell_advice=entry.get("in_cell", advice),
        command=entry.get("command", "matrix check"),
        is_error=datafiles.flag(entry, "error"),
    )


def _numbered(entry: dict[str, Any]) -> list[str]:
    numbers = "|".join(entry.get("statuses", ()))
    forms = datafiles.read("terms")["statuses"].splitlines() if numbers else []
    return [form.replace("#", f"(?:{numbers})") for form in forms]
