"""One reason for a prediction."""

from collections.abc import Iterable
from dataclasses import dataclass

from cuda_matrix.analysis.compatibility import Conflict
from cuda_matrix.analysis.wording import word
from cuda_matrix.model.enums import Cause, Prediction
from cuda_matrix.model.finding import Message
from cuda_matrix.model.result import EvidenceEntry
from cuda_matrix.system.binaries.model import Binary


@dataclass(frozen=True)
class Evidence:
    part: str
    prediction: Prediction
    # It follows the part's name to make a sentence.
    detail: str
    cause: Cause = Cause.NONE
    advice: Message | None = None
    binary: Binary | None = None
    # The distribution beside the framework that it is about, and a release that would do.
    package: str | None = None
    would_do: str | None = None

    @classmethod
    def of(cls, conflict: Conflict, prediction: Prediction) -> "Evidence":
        if prediction == Prediction.NATIVE:
            return cls(conflict.part, prediction, word(conflict.detail))
        return cls(
            conflict.part, prediction, word(conflict.detail), conflict.cause, conflict.advice
        )

    def __str__(self) -> str:
        return f"{self.part} {self.detail}"

    def to_json(self) -> EvidenceEntry:
        fields: EvidenceEntry = {
            "part": self.part,
            "prediction": self.prediction,
            "detail": self.detail,
        }
        if self.package:
            fields["package"], fields["would_do"] = self.package, self.would_do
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
    return min(evidence, key=lambda item: list(Prediction).index(item.prediction))
