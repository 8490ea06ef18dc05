"""One reason for a prediction."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cuda_matrix.model.result import PREDICTIONS
from cuda_matrix.system.binaries.model import Binary

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Evidence:
    part: str
    prediction: str
    # It follows the part's name to make a sentence.
    detail: str
    cause: str = "none"
    advice: str = ""
    binary: Binary | None = None

    def __str__(self) -> str:
        return f"{self.part} {self.detail}"

    def to_json(self) -> dict[str, Any]:
        fields = {"part": self.part, "prediction": self.prediction, "detail": self.detail}
        if self.binary is None:
            return fields
        return {
            **fields,
            "path": self.binary.path,
            "sass": self.binary.sass,
            "ptx": self.binary.ptx,
        }


def worst(evidence: Iterable[Evidence]) -> Evidence:
    """Of equals, the first."""
    return min(evidence, key=lambda item: PREDICTIONS.index(item.prediction))
