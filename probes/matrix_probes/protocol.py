"""How a probe ends, and how that is sent: one JSON object a line, flushed at once."""

import json
from typing import IO, Any, Dict, Optional

Json = Dict[str, Any]


class NotOk(Exception):
    """Ends a probe with an outcome other than `ok`. The message is the detail."""

    outcome = "failed"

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


def send(stream: IO[str], event: str, **fields: Any) -> None:
    # The leading newline ends any line that a start-up hook of the environment left open.
    stream.write("\n" + json.dumps(dict(fields, event=event)) + "\n")
    stream.flush()
