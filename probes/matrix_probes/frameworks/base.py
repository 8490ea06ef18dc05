"""What every framework's adapter has, and the steps that lead up to its probes."""

import importlib
from typing import Any, Callable, Sequence

from matrix_probes.bench import Bench
from matrix_probes.native import driver
from matrix_probes.protocol import Json, OnCpu, Skipped
from matrix_probes.steps import Step


class Framework:
    """Making one imports the framework. It has a method for each probe that the framework offers.

    Operands and results are NumPy arrays. A method that takes `upstream`, the gradient of its
    output, gives the output and then the gradient of each operand. Each raises OnCpu if a result
    that should lie on the GPU does not.
    """

    version: str
    # "gpu" or "cpu". The CPU control changes it.
    device = "gpu"
    # Whether the next matmul may spend seconds on choosing a kernel.
    tunes = False

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        # Else nothing is switched on or off that a user's program would leave alone.
        self.full_precision = not bench.settings.get("at_defaults")

    def gpu(self) -> str:
        """The name of the GPU that the framework sees. Raises if it sees none."""
        raise NotImplementedError

    def require_placement(self, is_on_gpu: bool, where: object) -> None:
        if self.device == "gpu" and not is_on_gpu:
            raise OnCpu(f"the result lies on {where}, not on the GPU")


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
    return Step(f"{name}.{title}", "framework", run, [sees_gpu(name)], arguments, loads_code=True)


def at_defaults(
    settings: Json,
    title: str,
    run: Callable[..., str],
    after: Sequence[Step] = (),
    **arguments: Any,
) -> Step:
    name = settings["framework"]
    again = Step(f"{name}.import at its defaults", "import", load, [sees_gpu(name)])
    return Step(f"{name}.{title}", "framework", run, [again, *after], arguments, loads_code=True)


def on_cpu(settings: Json, title: str, run: Callable[..., str], **arguments: Any) -> Step:
    name, arguments = settings["framework"], dict(arguments, device="cpu")
    return Step(
        f"{name}.cpu-control {title}", "control", run, [imports(name)], arguments, on_gpu=False
    )


def imports(name: str) -> Step:
    return Step(f"{name}.import", "import", load, on_gpu=False)


def sees_gpu(name: str) -> Step:
    return Step(f"{name}.gpu", "framework", gpu, [driver.PROBE, imports(name)], loads_code=True)


def load(bench: Bench) -> str:
    bench.facts["version"] = version = bench.get(adapter).version
    return f"{bench.settings['framework']} {version}"


def gpu(bench: Bench) -> str:
    return bench.get(adapter).gpu()
