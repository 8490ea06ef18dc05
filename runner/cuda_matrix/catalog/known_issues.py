"""Known faults of particular releases. `data/known_issues.yaml` explains the fields."""

import re
from dataclasses import dataclass
from functools import cache

from cuda_matrix.catalog import datafiles
from cuda_matrix.support.versions import Span


@dataclass(frozen=True)
class KnownIssue:
    probe: str
    outcomes: list[str]
    what: str
    mend: str
    source: str
    cause: str = "known-bug"
    text: str = ""
    gpu: str = ""
    cuda: str | None = None
    cudnn: str | None = None
    capability: str | None = None

    def shows_in(self, probe: str, outcome: str, text: str) -> bool:
        return outcome in self.outcomes and bool(
            re.search(self.probe, probe) and re.search(self.text, text)
        )

    def affects(self, cuda: str | None, cudnn: str | None, gpu: str, capability: str) -> bool:
        ranges = ((self.cuda, cuda), (self.cudnn, cudnn), (self.capability, capability))
        return bool(re.search(self.gpu, gpu)) and all(
            span is None or (version and version in Span.parse(span)) for span, version in ranges
        )


@cache
def known() -> tuple[KnownIssue, ...]:
    return tuple(KnownIssue(**entry) for entry in datafiles.read("known_issues"))
