"""Finds the requirements that cannot be had together."""

import re
from collections.abc import Callable, Sequence

from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.project import Need
from cuda_matrix.resolve.query import BuildFailed, NoSolution


class RequirementsConflict(UnavailableError):
    def __init__(self, needs: Sequence[Need], reason: str, advice: str) -> None:
        super().__init__(reason, advice)
        self.needs = tuple(needs)


def guilty(
    needs: Sequence[Need], refusal: NoSolution, fails: Callable[[Sequence[Need]], bool]
) -> list[Need]:
    """As few as still fail. Those that the resolver speaks of are tried first."""
    words = set(re.findall(r"[a-z\d]+(?:-[a-z\d]+)*", refusal.output))
    named = [need for need in needs if need.name in words]
    if named and isinstance(refusal, BuildFailed):
        return sorted(named, key=lambda need: refusal.output.find(f"`{need.name}") % (1 << 30))[:1]
    found = named if named and fails(named) else list(needs)
    size = max(len(found) // 2, 1)
    while size:
        for start in reversed(range(0, len(found), size)):
            if (rest := found[:start] + found[start + size :]) and fails(rest):
                found = rest
        size //= 2
    return found


def error(needs: Sequence[Need], framework: str | None, refusal: NoSolution) -> UnavailableError:
    """`framework` is given if it takes part."""
    *others, last = [*filter(None, [framework]), *map(str, needs)]
    if others:
        reason = f"{', '.join(others)} and {last} cannot be installed together: {refusal}"
        return RequirementsConflict(needs, reason, "Loosen one of them, or make it an axis.")
    return RequirementsConflict(
        needs, f"{last} cannot be installed: {refusal}", "Check its name and version."
    )
