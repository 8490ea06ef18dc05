"""What the probes of each feature and GPU package come to, and whether that is enough."""

from dataclasses import dataclass

from cuda_matrix.analysis import issues, recognition
from cuda_matrix.catalog import features, frameworks
from cuda_matrix.model.enums import Cause, FeatureState, Outcome, Problem, Stage, Verdict
from cuda_matrix.model.environment import Label
from cuda_matrix.model.finding import Finding, message
from cuda_matrix.model.lock import Note
from cuda_matrix.model.observations import Observations, Probe
from cuda_matrix.support.text import counted


@dataclass(frozen=True)
class Demands:
    """What a cell must have for a pass, beyond probes that are right."""

    require: tuple[str, ...] = ()
    strict: bool = False
    # We chose all of its packages, so what it lacks is not the stack's fault.
    is_ours: bool = False


def states(label: Label, seen: Observations, demands: Demands) -> dict[str, FeatureState]:
    """The features in their order, then the packages. One that does not apply is left out."""
    found = {name: _state(name, seen, demands.strict) for name in seen.features}
    lacks = frameworks.get(label.framework).lacks
    for name in demands.require if seen.features else ():
        if not found.get(name) and name not in lacks:
            found[name] = FeatureState.MISSING
    return {name: state for name in [*features.known(), *found] if (state := found.get(name))}


def _state(name: str, seen: Observations, strict: bool) -> FeatureState | None:
    probes = _probes(name, seen)
    if any((p.is_bad and not recognition.excused(p, seen)) or (strict and p.issue) for p in probes):
        return FeatureState.FAILED
    if any(probe.outcome == Outcome.MISSING for probe in probes):
        return FeatureState.MISSING
    not_run = any(probe.problem in (Problem.NOT_RUN, Problem.DECIDED) for probe in probes)
    if not_run or not seen.machine.gpu or not 0 < len(probes) == seen.features[name]:
        return FeatureState.SKIPPED
    if any(probe.is_right or "gpu_code" in probe.facts for probe in probes):
        return FeatureState.OK
    return FeatureState.SKIPPED if name in seen.packages else None


def _probes(name: str, seen: Observations) -> list[Probe]:
    return [probe for probe in seen.probes if probe.feature == name]


def unmet(label: Label, seen: Observations, demands: Demands) -> Finding | None:
    """For a cell that would otherwise pass."""
    for name, state in states(label, seen, demands).items():
        if name in demands.require and state in (FeatureState.MISSING, FeatureState.SKIPPED):
            return _required(name, seen, demands.is_ours)
    if demands.strict and (found := issues.reproduced(seen)):
        summaries = "; ".join(issue.summary for issue in found)
        reason = message("strict", issues=counted(len(found), "known issue"), summaries=summaries)
        return Finding(Verdict.FAIL, Cause.KNOWN_BUG, reason, issues.advice(found[0]))
    return None


def _required(name: str, seen: Observations, is_ours: bool) -> Finding:
    others = [probe for probe in _probes(name, seen) if probe.outcome != Outcome.OK]
    probe = min(others, key=lambda probe: probe.outcome != Outcome.MISSING, default=None)
    why = probe.detail if probe else message("not-there")
    reason = message("required", feature=name, why=why)
    if is_ours and probe and probe.problem == Problem.ABSENT:
        return Finding(Verdict.ERROR, Cause.LIBRARY_MISSING, reason, message("upgrade-lock"))
    return Finding(Verdict.FAIL, Cause.LIBRARY_MISSING, reason, message("install-or-unrequire"))


def notes(label: Label, seen: Observations, demands: Demands) -> list[Note]:
    """What is missing, and what was not run."""
    lacking: dict[str, dict[str, None]] = {}
    for probe in seen.probes:
        if probe.outcome == Outcome.MISSING and probe.feature:
            is_ours = demands.is_ours and probe.problem == Problem.ABSENT
            why = probe.detail + "; `matrix lock --upgrade` adds it" * is_ours
            lacking.setdefault(why, {})[probe.feature] = None
    found = [Note("missing", f"{' and '.join(names)}: {why}") for why, names in lacking.items()]
    if left := [probe for probe in seen.probes if probe.problem == Problem.DECIDED]:
        what = f"{counted(len(left), 'more probe')} {'was' if len(left) == 1 else 'were'}"
        of_framework = [probe for probe in seen.probes if probe.stage == Stage.FRAMEWORK]
        if of_framework and all(probe in left for probe in of_framework):
            what = f"{frameworks.get(label.framework).title}'s own probes were"
        text = f"{what} not run, since the verdict was certain; --keep-going runs them"
        found.append(Note("stopped-early", text))
    return found
