"""What one cell's probes reported on one GPU. Facts only: judging comes later."""

from dataclasses import dataclass, field
from typing import Any

# How paths are written in observations, so that they mean the same on every machine.
PREFIX = "<prefix>"
ENV = "<env>"


@dataclass(frozen=True)
class Probe:
    name: str
    # driver, runtime, cublas, cudnn, import, framework, control or check
    rung: str
    # ok, failed, wrong, cpu, crashed, timeout or skipped
    outcome: str
    detail: str
    seconds: float = 0.0
    # The driver compiled PTX meanwhile.
    compiled: bool = False
    facts: dict[str, Any] = field(default_factory=dict)
    # The last that it printed, if it did not end well.
    output: str = ""

    @property
    def is_bad(self) -> bool:
        return self.outcome not in ("ok", "skipped")


@dataclass(frozen=True)
class Loaded:
    library: str
    version: str | None
    path: str
    # native, the framework's name, or a check's
    process: str
    static: bool = False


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

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Observations":
        return cls(
            Machine(**fields["machine"]),
            tuple(Probe(**probe) for probe in fields["probes"]),
            tuple(Loaded(**library) for library in fields["loaded"]),
            fields["native_code"],
        )

    def fact(self, name: str) -> Any:
        """The first that any probe reported."""
        return next((p.facts[name] for p in self.probes if p.facts.get(name) is not None), None)
