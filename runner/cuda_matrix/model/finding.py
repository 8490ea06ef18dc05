"""A verdict with the values that explain it. `analysis/wording.py` makes sentences of them."""

from collections.abc import Mapping
from dataclasses import dataclass

from cuda_matrix.model.enums import Cause, Verdict


@dataclass(frozen=True)
class Message:
    # An entry of catalog/data/messages.yaml. A value may be another message.
    id: str
    values: Mapping[str, object]


def message(entry: str, /, **values: object) -> Message:
    return Message(entry, values)


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    cause: Cause
    reason: Message
    advice: Message | None = None
