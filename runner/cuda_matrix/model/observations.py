"""What one cell's probes reported on one GPU. Facts only: judging comes later."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from cuda_matrix.model.enums import FINE, Outcome, Problem, Stage

# How paths are written in observations, so that they mean the same on every machine.
PREFIX = "<prefix>"
ENV = "<env>"


class Probe(msgspec.Struct, frozen=True):
    name: str
    stage: Stage = msgspec.field(name="rung")
    outcome: Outcome
    # For people. It often quotes a library, and only the library's words are ever matched.
    detail: str
    seconds: float = 0.0
    # The driver compiled PTX meanwhile.
    compiled: bool = False
    facts: dict[str, Any] = msgspec.field(default_factory=dict)
    # The last that it printed, if it did not end well.
    output: str = ""
    problem: Problem | None = None
    # The probe that it needs, if it was skipped for that one.
    blocked_by: str | None = None
    # Or the name of its GPU package.
    feature: str | None = None
    # The id of the known issue that it reproduced.
    issue: str | None = None

    @property
    def is_bad(self) -> bool:
        return self.outcome not in FINE and not self.issue

    @property
    def is_right(self) -> bool:
        """Whether it computed numbers, and they agreed with the reference."""
        return self.outcome == Outcome.OK and "error" in self.facts


@dataclass(frozen=True)
class Loaded:
    library: str
    version: str | None
    path: str
    # native; the framework's name, alone or with `.defaults`; package.NAME; or check.NAME
    process: str
    static: bool = False


@dataclass(frozen=True)
class DamagedFile:
    path: str
    distribution: str
    version: str
    # Else it is cut short.
    is_gone: bool

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Machine:
    gpu: str | None = None
    capability: str | None = None
    driver: str | None = None
    driver_fault: str | None = None


@dataclass(frozen=True)
class Observations:
    machine: Machine
    probes: tuple[Probe, ...]
    loaded: tuple[Loaded, ...]
    # Whether cuBLAS works with PTX compilation off. None if that was not tried.
    native_code: bool | None = None
    # How many probes were planned for each feature and GPU package.
    features: dict[str, int] = field(default_factory=dict)
    # The version of each GPU package, and of each package that the user named.
    packages: dict[str, str] = field(default_factory=dict)
    # Looked for only after a failure.
    damaged: tuple[DamagedFile, ...] = ()

    def fact(self, name: str) -> Any:
        """The first that any probe reported."""
        return next((p.facts[name] for p in self.probes if p.facts.get(name) is not None), None)
