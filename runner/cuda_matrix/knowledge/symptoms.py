"""What error messages mean."""

import re
from dataclasses import dataclass
from functools import cache

from cuda_matrix.knowledge import data


@dataclass(frozen=True)
class Symptom:
    cause: str
    pattern: re.Pattern[str]
    advice: str
    # Not the stack's fault.
    is_error: bool


@dataclass(frozen=True)
class Sighting:
    symptom: Symptom
    line: str


@cache
def known() -> tuple[Symptom, ...]:
    return tuple(
        Symptom(e["cause"], re.compile(e["text"]), e.get("advice", ""), data.flag(e, "error"))
        for e in data.read("symptoms")
    )


def recognise(text: str) -> Sighting | None:
    """The most telling symptom in `text`, with the first line that shows it."""
    # A traceback's indented lines are source code, which may quote any message.
    lines = [line for line in text.splitlines() if not line.startswith("    ")]
    for symptom in known():
        for line in lines:
            if symptom.pattern.search(line):
                return Sighting(symptom, line.strip())
    return None
