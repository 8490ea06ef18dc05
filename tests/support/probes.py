"""The steps that the probes plan for a cell with PyTorch."""

from matrix_probes import plan

SETTINGS = {
    "framework": "torch",
    "capability": "9.0",
    "uses_cudnn": True,
    "has_cudnn": True,
    "shapes": [],
    "largest_case": None,
}


def planned(suites=("native", "framework"), **settings):
    processes = [{"suites": {suite: {}}} for suite in suites]
    return [step for steps in plan.steps(processes, SETTINGS | settings) for step in steps]
