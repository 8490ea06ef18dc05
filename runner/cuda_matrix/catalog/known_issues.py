"""Known issues of particular releases. `data/known_issues.yaml` explains the fields."""

from functools import cache

import msgspec

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.datafiles import Entry
from cuda_matrix.model.enums import Cause, Outcome
from cuda_matrix.support.versions import Span


class KnownIssue(Entry, frozen=True):
    summary: str
    source: str
    fix: str = ""
    id: str | None = None
    fixed_in: str | None = None
    workaround: str | None = None
    cause: Cause = Cause.KNOWN_BUG
    probe: str | None = None
    outcomes: tuple[Outcome, ...] = ()
    text: str = ""
    gpu: str = ""
    cuda: Span | None = None
    cudnn: Span | None = None
    capability: Span | None = None
    packages: dict[str, Span] = msgspec.field(default_factory=dict)


@cache
def known() -> tuple[KnownIssue, ...]:
    return datafiles.decode(datafiles.read("known_issues"), tuple[KnownIssue, ...])


def get(issue_id: str) -> KnownIssue:
    return next(issue for issue in known() if issue.id == issue_id)
