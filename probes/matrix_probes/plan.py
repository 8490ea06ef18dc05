"""Turns the suites that the runner asks for into steps, in the order in which they run."""

import importlib
import pkgutil
from typing import Any, Iterator, List, Set

from matrix_probes import checks, features
from matrix_probes.native import driver
from matrix_probes.protocol import Json
from matrix_probes.steps import Step

# These belong to no feature.
OWN_SUITES: Json = {
    "driver": lambda settings: [driver.PROBE],
    "check": checks.steps,
}


def declared() -> List[Any]:
    """Each file in `features`."""
    names = [
        f"{features.__name__}.{name}" for _, name, _ in pkgutil.iter_modules(features.__path__)
    ]
    return sorted(map(importlib.import_module, names), key=lambda module: module.ORDER)


def steps(processes: List[Json], settings: Json) -> List[List[Json]]:
    """For each process. What several steps need is done once, ahead of the first."""
    planned: Set[str] = set()

    def with_needs(step: Step) -> Iterator[Json]:
        if step.name not in planned:
            planned.add(step.name)
            for need in step.needs:
                yield from with_needs(need)
            if settings["capability"] or not step.on_gpu:
                yield step.order

    return [
        [order for step in _of(process, settings) for order in with_needs(step)]
        for process in processes
    ]


def _of(process: Json, settings: Json) -> Iterator[Step]:
    for suite, arguments in process["suites"].items():
        offered = [getattr(module, suite) for module in declared() if hasattr(module, suite)]
        for declare in offered or [OWN_SUITES[suite]]:
            yield from declare(settings, **arguments)
