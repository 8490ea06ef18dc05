"""How a probe ends, and how that is sent: one JSON object a line, flushed at once."""

import json
from typing import IO, Any, Dict, Optional

Json = Dict[str, Any]


class NotOk(Exception):
    """Ends a probe with an outcome other than `ok`. The message is the detail."""

    outcome = "failed"
    issue: Optional[str] = None

    def __init__(self, detail: str, problem: Optional[str] = None) -> None:
        """`problem` is one of the runner's `Problem`, for a detail that is in our own words."""
        super().__init__(detail)
        self.problem = problem


class Failed(NotOk):
    """A call reported an error."""


class Wrong(NotOk):
    """Every call reported success, and the numbers are not right."""

    outcome = "wrong"


class OnCpu(NotOk):
    """The framework did, or would do, the work on the CPU."""

    outcome = "cpu"


class Skipped(NotOk):
    """The probe does not apply to this GPU or library."""

    outcome = "skipped"


class Missing(NotOk):
    """An optional prerequisite, such as a C compiler, is not there."""

    outcome = "missing"


class Reproduced(Wrong):
    """The trigger of a known issue went wrong in just the way that was reported."""

    def __init__(self, issue: str, detail: str) -> None:
        """`issue` is its id in the runner's catalogue."""
        super().__init__(detail)
        self.issue = issue


def is_bad(ending: Json) -> bool:
    return ending["outcome"] not in ("ok", "skipped", "missing") and not ending.get("issue")


def send(stream: IO[str], event: str, **fields: Any) -> None:
    # The leading newline ends any line that a start-up hook of the environment left open.
    stream.write("\n" + json.dumps(dict(fields, event=event)) + "\n")
    stream.flush()
