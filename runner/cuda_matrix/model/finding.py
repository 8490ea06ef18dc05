"""A verdict with its explanation."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    verdict: str
    cause: str
    reason: str
    advice: str
