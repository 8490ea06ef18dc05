"""A forward convolution: 3×3 filters over square images, unpadded, with everything in NCHW."""

from typing import Any, Callable, Iterator, List, NamedTuple

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cudnn
from matrix_probes.native.runtime import require_type
from matrix_probes.operands import Array, operand
from matrix_probes.protocol import Json, Wrong
from matrix_probes.reference import check_matmul
from matrix_probes.steps import Step, is_wanted

ORDER = 20


class Case(NamedTuple):
    batch: int
    inputs: int
    outputs: int
    size: int
    dtype: str

    def __str__(self) -> str:
        return f"{self.dtype} {self.batch}x{self.inputs}x{self.size}x{self.size} to {self.outputs}"


CASES = [
    Case(2, 16, 32, 32, "float32"),
    # The layers of a known issue.
    Case(1, 32, 64, 64, "float16"),
    Case(1, 64, 128, 62, "float16"),
    Case(1, 128, 256, 60, "float16"),
]
# Winograd and FFT convolutions round more than a plain sum does.
CONVOLUTION_SLACK = {"float32": 32, "float16": 8}


def native(settings: Json) -> Iterator[Step]:
    for case in _cases(settings) if settings["has_cudnn"] else ():
        name = f"cudnn.convolution {case}"
        yield Step(name, "cudnn", in_cudnn, [cudnn.CREATE], case._asdict(), loads_code=True)


def framework(settings: Json) -> Iterator[Step]:
    for case in _cases(settings) if settings["uses_cudnn"] else ():
        yield base.on_gpu(settings, f"convolution {case}", in_framework, **case._asdict())


def cpu_control(settings: Json) -> Iterator[Step]:
    yield base.on_cpu(settings, "convolution", in_framework, **CASES[0]._asdict())


def in_cudnn(bench: Bench, **fields: Any) -> str:
    return _probe(bench, Case(**fields), "cudnn", lambda *given: cudnn.convolution(bench, *given))


def in_framework(bench: Bench, device: str = "gpu", **fields: Any) -> str:
    convolve = base.method(bench, "convolution")
    return _probe(bench, Case(**fields), device, lambda *given: convolve(*given, device))


def _probe(bench: Bench, case: Case, where: str, convolve: Callable[..., Array]) -> str:
    if where != "cpu":
        require_type(bench, case.dtype)
    images = operand("images " + where, (case.batch, case.inputs, case.size, case.size), case.dtype)
    filters = operand("filters " + where, (case.outputs, case.inputs, 3, 3), case.dtype)
    got = convolve(images, filters, case.dtype)
    return check_convolution(images, filters, got, case.dtype, bench.facts)


def check_convolution(images: Array, filters: Array, got: Array, dtype: str, facts: Json) -> str:
    """Raises Wrong unless `got` is the unpadded cross-correlation, with everything in NCHW."""
    count, _, height, width = images.shape
    outputs, _, side, _ = filters.shape
    rows, columns = height - side + 1, width - side + 1
    if got.shape != (count, outputs, rows, columns):
        raise Wrong(f"the result has shape {got.shape}, not {(count, outputs, rows, columns)}")
    shifted = [images[:, :, y : y + rows, x : x + columns] for y, x in np.ndindex(side, side)]
    patches = np.stack(shifted, axis=2).reshape(count, -1, rows * columns)
    weights = np.repeat(filters.reshape(1, outputs, -1), count, axis=0)
    flat = got.reshape(count, outputs, -1)
    return check_matmul(weights, patches, flat, dtype, facts, CONVOLUTION_SLACK[dtype])


def _cases(settings: Json) -> List[Case]:
    return [c for c in CASES if is_wanted(settings, 9 * c.batch * c.inputs * c.outputs * c.size**2)]
