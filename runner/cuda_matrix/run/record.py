"""One probing of one stack, with all that judging and reporting it need."""

from dataclasses import dataclass, field

from cuda_matrix.model.engine import PreparedCell
from cuda_matrix.model.environment import LOADER_VARIABLES, Label
from cuda_matrix.model.lock import Note
from cuda_matrix.model.observations import Machine, Observations
from cuda_matrix.model.result import now
from cuda_matrix.support.hashing import digest

ENDING_SIZE = 16_000


@dataclass
class ProbeLog:
    """What the probes printed, and between it what each one found."""

    whole: list[str] = field(default_factory=list)
    by_probe: dict[str, list[str]] = field(default_factory=dict)
    # The files that were used from outside our own prefix, by their real paths.
    mapped: list[str] = field(default_factory=list)
    # An `env:` may have used others, since its Python cannot tell which it opens.
    is_incomplete: bool = False

    def ending(self) -> str:
        """The last of what was printed, in whole lines, short enough to keep in the results."""
        text = "".join(f"--- {name}\n{''.join(parts)}" for name, parts in self.by_probe.items())
        return text if len(text) <= ENDING_SIZE else text[-ENDING_SIZE:].partition("\n")[2]


@dataclass(frozen=True)
class Record:
    label: Label
    fingerprint: str
    image: str | None
    # The base that the user named, and the variables that were kept or set.
    base: str | None
    variables: dict[str, str]
    notes: tuple[Note, ...]
    seen: Observations = field(default_factory=lambda: Observations(Machine(), (), ()))
    log: ProbeLog = field(default_factory=ProbeLog)
    measured_at: str = field(default_factory=now)
    checked_at: str | None = None

    @classmethod
    def blank(cls, prepared: PreparedCell) -> "Record":
        environment, sandbox = prepared.environment, prepared.sandbox
        # A base that the user named is part of the stack. Ours is not, and differs between hosts.
        base = sandbox.base if environment.bases else None
        fingerprint = environment.fingerprint
        return cls(
            label=environment.label,
            fingerprint=digest(fingerprint, base.id) if base else fingerprint,
            image=sandbox.image,
            base=base.name if base else None,
            variables={n: v for n, v in environment.kept.items() if n in LOADER_VARIABLES}
            | prepared.cell.all_variables,
            notes=environment.notes + sandbox.notes,
        )
