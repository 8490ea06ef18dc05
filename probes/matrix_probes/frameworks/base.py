"""What every framework's adapter has, and the steps that lead up to its probes."""

import importlib
from typing import Any, Callable

from matrix_probes.bench import Bench
from matrix_probes.native import driver
from matrix_probes.protocol import Json, OnCpu, Skipped
from matrix_probes.steps import Step


class Framework:
    """Making one imports the framework. It has a method for each probe that the framework offers.

    Operands and results are NumPy arrays. Every computation runs on `device`, "gpu" or "cpu", at
    full precision, and raises OnCpu if a result that should lie on the GPU does not.
    """

    version: str
    # Whether the next matmul may spend seconds on choosing a kernel.
    tunes = False

    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    def gpu(self) -> str:
        """The name of the GPU that the framework sees. Raises if it sees none."""
        raise NotImplementedError


def adapter(bench: Bench) -> Framework:
    module = importlib.import_module("matrix_probes.frameworks." + bench.settings["framework"])
    made: Framework = module.Adapter(bench)
    return made


def method(bench: Bench, name: str) -> Any:
    if not hasattr(bench.get(adapter), name):
        raise Skipped(f"{bench.settings['framework']} has no such operation")
    return getattr(bench.get(adapter), name)


def on_gpu(settings: Json, title: str, run: Callable[..., str], **arguments: Any) -> Step:
    name = settings["framework"]
    sees = Step(f"{name}.gpu", "framework", gpu, [driver.PROBE, _imports(name)], loads_code=True)
    return Step(f"{name}.{title}", "framework", run, [sees], arguments, loads_code=True)


def on_cpu(settings: Json, title: str, run: Callable[..., str], **arguments: Any) -> Step:
    name, arguments = settings["framework"], dict(arguments, device="cpu")
    return Step(
        f"{name}.cpu-control {title}", "control", run, [_imports(name)], arguments, on_gpu=False
    )


def _imports(name: str) -> Step:
    return Step(f"{name}.import", "import", load, on_gpu=False)


def load(bench: Bench) -> str:
    bench.facts["version"] = version = bench.get(adapter).version
    return f"{bench.settings['framework']} {version}"


def gpu(bench: Bench) -> str:
    return bench.get(adapter).gpu()


def require_placement(device: str, is_on_gpu: bool, where: object) -> None:
    if device == "gpu" and not is_on_gpu:
        raise OnCpu(f"the result lies on {where}, not on the GPU")
