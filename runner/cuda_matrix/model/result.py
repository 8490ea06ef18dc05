"""`results.json`: one entry for each cell and GPU. Every table and exit code comes from these."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timezone
from typing import Any

from cuda_matrix.support.redaction import scrub_all

AXES = ("version", "cuda", "cudnn", "python")
# The worst first.
VERDICTS = ("fail", "error", "unavailable", "untested", "pass")
PREDICTIONS = ("cannot-run", "jit", "unknown", "unavailable", "native")
# Every result's label, the worst first. A prediction's never reads as a verdict.
LABELS = (*VERDICTS, *(f"predicted {prediction}" for prediction in PREDICTIONS))
# The fields that may quote a path, a message or a log.
FREE_TEXT = ("reason", "advice", "notes", "variables", "loaded", "probes", "output", "evidence")


@dataclass(frozen=True, kw_only=True)
class Result:
    id: str
    requested: dict[str, Any]
    resolved: dict[str, str | None]
    fingerprint: str | None = None
    measured_at: str
    tool_version: str = ""
    source: str = "measured"
    host: dict[str, Any]
    engine: str = ""
    image: str | None = None
    cached: bool = False
    # One of PREDICTIONS if the source is `predicted`, and then written as `prediction`.
    verdict: str
    cause: str = "none"
    reason: str = ""
    advice: str = ""
    # The `why` of the `expect:` entry that names this verdict; None if none does.
    expected: str | None = None
    notes: list[dict[str, str]] = field(default_factory=list)
    # The loader variables that an `env:` or an `image:` ran with.
    variables: dict[str, str] = field(default_factory=dict)
    loaded: list[dict[str, Any]] = field(default_factory=list)
    probes: list[dict[str, Any]] = field(default_factory=list)
    # What a prediction rests on.
    evidence: list[dict[str, Any]] = field(default_factory=list)
    # The log's file, and the end of what the probes printed.
    log: str | None = None
    output: str = ""
    # The name of the configuration's file.
    config: str = "matrix.yaml"
    # Fields that a later release added. They are passed on as they came.
    unknown: dict[str, Any] = field(default_factory=dict)

    @property
    def is_measurement(self) -> bool:
        return self.source == "measured" and self.verdict in ("pass", "fail")

    @property
    def is_prediction(self) -> bool:
        return self.source == "predicted"

    @property
    def label(self) -> str:
        return f"predicted {self.verdict}" if self.is_prediction else self.verdict

    @property
    def time(self) -> datetime:
        moment = datetime.fromisoformat(self.measured_at.replace("Z", "+00:00"))
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).astimezone(timezone.utc)

    @property
    def gpu(self) -> str | None:
        return self.host.get("gpu")

    @property
    def driver(self) -> str | None:
        return self.host.get("driver")

    @property
    def place(self) -> str:
        return f"{self.gpu}, driver {self.driver or 'unknown'}" if self.gpu else "no GPU"

    def public(self) -> "Result":
        """With nothing in it that names a person or a machine."""
        texts = {name: scrub_all(getattr(self, name)) for name in FREE_TEXT}
        places = {k: v for k, v in self.requested.items() if k == "env" or isinstance(v, dict)}
        return replace(self, requested=self.requested | scrub_all(places), **texts)

    def to_json(self) -> dict[str, Any]:
        fields = dict(vars(self))
        unknown = fields.pop("unknown")
        if self.is_prediction:
            fields = {"prediction" if k == "verdict" else k: value for k, value in fields.items()}
        else:
            del fields["evidence"]
        return {**fields, **unknown}
