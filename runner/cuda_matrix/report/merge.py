"""Makes one table of several runs. The order in which they are given does not matter."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from cuda_matrix.model.enums import FINE, Outcome, Verdict
from cuda_matrix.model.result import LABELS, Result
from cuda_matrix.support import versions


def merge(runs: Iterable[Sequence[Result]]) -> list[Result]:
    """One result for each stack, GPU model and driver, and any failure that still stands."""
    of_runs = [one for run in runs for alike in grouped(run, _key) for one in _of_one_run(alike)]
    merged = []
    for of_cell in grouped(of_runs, lambda r: (r.id, r.gpu, r.driver, r.is_prediction)):
        stacks = [result for alike in grouped(of_cell, _key) for result in _standing(alike)]
        # A cell that stopped before anything was installed is no stack of its own.
        top = best(stacks)
        merged += [result for result in stacks if result.fingerprint or result is top]
    return sorted(_unanswered(merged), key=_order)


def best(results: Sequence[Result]) -> Result:
    """The newest measurement, else the newest of the rest. Of two at one time, the worse."""

    def rank(result: Result) -> tuple[object, ...]:
        return result.is_measurement, result.latest, -LABELS.index(result.label)

    top = max(map(rank, results))
    tied = [result for result in results if rank(result) == top]
    if len(tied) == 1:
        return tied[0]
    return max(tied, key=lambda result: json.dumps(result.to_json(), sort_keys=True))


def _standing(alike: list[Result]) -> list[Result]:
    """The best, and the newest failure that it does not answer."""
    newest = best(alike)
    if newest.verdict != Verdict.PASS:
        return [newest]
    passes = [result for result in alike if result.verdict == Verdict.PASS]
    open_failures = [
        result
        for result in alike
        if result.verdict == Verdict.FAIL
        and not any(one.latest > result.latest and _answers(one, result) for one in passes)
    ]
    return [newest, best(open_failures)] if open_failures else [newest]


def _answers(later: Result, failure: Result) -> bool:
    """Whether a pass did the work that had failed, and on the same libraries."""
    right = {probe["name"] for probe in later.probes if probe["outcome"] == Outcome.OK}
    wrong = {p["name"] for p in failure.probes if p["outcome"] not in FINE and "issue" not in p}
    before, after = _libraries(failure), _libraries(later)
    return wrong <= right and all(after.get(name, was) == was for name, was in before.items())


def _libraries(result: Result) -> dict[str, set[str | None]]:
    found: dict[str, set[str | None]] = {}
    for library in result.loaded:
        found.setdefault(library["library"], set()).add(library.get("version"))
    return found


def distinct_names(results: Sequence[Result]) -> list[str]:
    """Each one's id, with its stack and then its time where that is not enough."""
    names = [result.id for result in results]
    stacks = [(result.fingerprint or "-")[:8] for result in results]
    times = [f"{result.latest:%Y-%m-%d %H:%M:%S}" for result in results]
    for more in (stacks, times):
        count = Counter(names)
        pairs = zip(names, more, strict=True)
        names = [name if count[name] == 1 else f"{name} ({added})" for name, added in pairs]
    return names


def grouped(results: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return list(groups.values())


def _key(result: Result) -> Hashable:
    return result.id, result.fingerprint, result.gpu, result.driver, result.is_prediction


def _unanswered(results: list[Result]) -> list[Result]:
    """Less the predictions of what was also measured, however long ago."""
    measured = {
        (result.id, stack, result.gpu, result.driver)
        for result in results
        if result.is_measurement
        for stack in (result.fingerprint, None)
    }
    return [
        r
        for r in results
        if not (r.is_prediction and (r.id, r.fingerprint, r.gpu, r.driver) in measured)
    ]


def _of_one_run(alike: list[Result]) -> list[Result]:
    """The worst among identical GPUs. Which of them it was means nothing on another machine."""
    # With no index they have been merged before, and are of different runs.
    if all("index" not in result.host for result in alike):
        return alike
    worst = min(alike, key=lambda result: LABELS.index(result.label))
    host = worst.host.copy()
    host.pop("index", None)
    return [replace(worst, host=host)]


def _order(result: Result) -> tuple[object, ...]:
    asked = result.requested
    return (
        result.is_prediction,
        *(result.gpu is None, result.gpu or "", versions.parts(result.driver or ""), result.place),
        *(asked["framework"], versions.parts(result.resolved["version"] or asked["version"])),
        *(result.id, result.time, result.fingerprint or ""),
    )
