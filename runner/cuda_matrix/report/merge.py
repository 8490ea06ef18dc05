"""Makes one table of several runs. The order in which they are given does not matter."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from cuda_matrix.model.result import LABELS, Result
from cuda_matrix.support import versions


def merge(runs: Iterable[Sequence[Result]]) -> list[Result]:
    """One result for each stack, GPU model and driver."""
    of_runs = [_worst(alike) for run in runs for alike in grouped(run, _key)]
    merged = []
    for of_cell in grouped(of_runs, lambda r: (r.id, r.gpu, r.driver, r.is_prediction)):
        stacks = [best(alike) for alike in grouped(of_cell, _key)]
        # A cell that stopped before anything was installed is no stack of its own.
        merged += [result for result in stacks if result.fingerprint or result is best(stacks)]
    return sorted(_unanswered(merged), key=_order)


def best(results: Sequence[Result]) -> Result:
    """The newest measurement, else the newest of the rest. Of two at one time, the worse."""

    def rank(result: Result) -> tuple[object, ...]:
        return result.is_measurement, result.time, -LABELS.index(result.label)

    top = max(map(rank, results))
    tied = [result for result in results if rank(result) == top]
    if len(tied) == 1:
        return tied[0]
    return max(tied, key=lambda result: json.dumps(result.to_json(), sort_keys=True))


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


def _worst(alike: list[Result]) -> Result:
    """Among identical GPUs of one run. Which of them it was means nothing on another machine."""
    worst = min(alike, key=lambda result: LABELS.index(result.label))
    host = worst.host.copy()
    host.pop("index", None)
    return replace(worst, host=host)


def _order(result: Result) -> tuple[object, ...]:
    asked = result.requested
    return (
        result.is_prediction,
        *(result.gpu is None, result.gpu or "", versions.parts(result.driver or ""), result.place),
        *(asked["framework"], versions.parts(result.resolved["version"] or asked["version"])),
        *(result.id, result.time, result.fingerprint or ""),
    )
