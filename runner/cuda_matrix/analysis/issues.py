"""Matches the known issues, for a failed probe, for a line of a log and for a prediction."""

import re
from dataclasses import dataclass

from cuda_matrix.analysis.compatibility import Facts
from cuda_matrix.catalog import known_issues
from cuda_matrix.catalog.known_issues import KnownIssue
from cuda_matrix.model.enums import Outcome
from cuda_matrix.model.finding import Message, message
from cuda_matrix.model.observations import Observations


@dataclass(frozen=True)
class Sign:
    """A failure that was seen. A log has only the text."""

    text: str
    probe: str | None = None
    outcome: Outcome | None = None


def matching(facts: Facts, sign: Sign | None = None) -> list[KnownIssue]:
    """With no failure to go by, those that name this GPU or these packages."""
    if facts.capability is None:
        return []
    return [i for i in known_issues.known() if _shows(i, sign) and _affects(i, facts, bool(sign))]


def advice(issue: KnownIssue) -> Message:
    fix = message("fixed-in", release=issue.fixed_in) if issue.fixed_in else message("no-fix")
    remedy = message("fix-and-workaround", fix=fix, workaround=issue.workaround)
    return message("fix-and-source", fix=issue.fix or remedy, source=issue.source)


def reproduced(seen: Observations) -> list[KnownIssue]:
    """Those that a probe's trigger brought out. They fail a cell only if it is strict."""
    return list(map(known_issues.get, dict.fromkeys(p.issue for p in seen.probes if p.issue)))


def _shows(issue: KnownIssue, sign: Sign | None) -> bool:
    if sign is None:
        return bool(issue.capability or issue.gpu or issue.packages)
    if sign.probe is None and not issue.text:
        return bool(issue.cudnn) and "CUDNN" in sign.text
    triggered = sign.probe is None or (
        sign.outcome in issue.outcomes and issue.probe and re.search(issue.probe, sign.probe)
    )
    return bool(triggered and re.search(issue.text, sign.text))


def _affects(issue: KnownIssue, facts: Facts, has_failed: bool) -> bool:
    """A bare major lies in every range of that major, which only a failure makes likely."""
    ranges = (
        (issue.cuda, facts.cuda),
        (issue.cudnn, facts.cudnn),
        (issue.capability, facts.capability),
        *((span, facts.packages.get(name)) for name, span in issue.packages.items()),
    )
    return bool(re.search(issue.gpu, facts.gpu or "")) and all(
        span is None or (version and (has_failed or "." in version) and version in span)
        for span, version in ranges
    )
