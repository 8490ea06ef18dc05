"""A verdict with its explanation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    verdict: str
    cause: str
    reason: str
    advice: str


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!", "…")) else text + "."
