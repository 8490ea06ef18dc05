"""Convolution: filters of side 3, unpadded, with everything in NCHW."""

from typing import Any, Callable, Dict, Iterator, List, NamedTuple, Tuple

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cudnn
from matrix_probes.native.runtime import require_type
from matrix_probes.operands import Array, operand
from matrix_probes.protocol import Json, Wrong
from matrix_probes.reference import at_defaults, check_matmul, check_tensors, exactly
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
CONVOLUTION_SLACK = {"tf32": 4, "float32": 32, "float16": 8}
# These run backward too. Each has the shapes of its images and of its filters.
LAYERS = {
    "2d float32": ((4, 16, 20, 18), (32, 16, 3, 3)),
    "2d float16": ((4, 32, 20, 18), (64, 32, 3, 3)),
    "depthwise float16": ((4, 32, 20, 18), (32, 1, 3, 3)),
    "3d float32": ((2, 8, 10, 9, 8), (16, 8, 3, 3, 3)),
}


def native(settings: Json) -> Iterator[Step]:
    for case in _cases(settings) if settings["has_cudnn"] else ():
        name = f"cudnn.convolution {case}"
        yield Step(name, "cudnn", in_cudnn, [cudnn.CREATE], case._asdict(), loads_code=True)


def libraries(settings: Json) -> Iterator[Step]:
    for layer in LAYERS if settings["has_cudnn"] else ():
        name, arguments = (
            f"cudnn.convolution {layer} and backward",
            {"layer": layer, "native": True},
        )
        yield Step(name, "cudnn", with_gradients, [cudnn.CREATE], arguments, loads_code=True)


def framework(settings: Json) -> Iterator[Step]:
    for case in _cases(settings):
        yield base.on_gpu(settings, f"convolution {case}", in_framework, **case._asdict())


def defaults(settings: Json) -> Iterator[Step]:
    for layer in LAYERS:
        title = f"convolution {layer} and backward"
        yield base.at_defaults(settings, title, with_gradients, layer=layer)


def cpu_control(settings: Json) -> Iterator[Step]:
    yield base.on_cpu(settings, "convolution", in_framework, **CASES[0]._asdict())


def in_cudnn(bench: Bench, **fields: Any) -> str:
    return _probe(bench, Case(**fields), "cudnn", lambda *given: cudnn.convolution(bench, *given))


def in_framework(bench: Bench, device: str = "gpu", **fields: Any) -> str:
    bench.get(base.adapter).device = device
    return _probe(bench, Case(**fields), device, base.method(bench, "convolution"))


def _probe(bench: Bench, case: Case, where: str, convolve: Callable[..., Array]) -> str:
    if where != "cpu":
        require_type(bench, case.dtype)
    images = operand("images " + where, (case.batch, case.inputs, case.size, case.size), case.dtype)
    filters = operand("filters " + where, (case.outputs, case.inputs, 3, 3), case.dtype)
    got = convolve(images, filters, case.dtype)
    return check_convolution(images, filters, got, bench.precision(case.dtype), bench.facts)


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


def with_gradients(bench: Bench, layer: str, native: bool = False) -> str:
    dtype, (x, w) = layer.split()[-1], LAYERS[layer]
    require_type(bench, dtype)
    shapes = {"images": x, "filters": w, "upstream": (x[0], w[0], *(side - 2 for side in x[2:]))}
    images, filters, upstream = (operand(f"{a} {native}", s, dtype) for a, s in shapes.items())
    if native:
        got = cudnn.convolution_gradients(bench, images, filters, upstream, dtype)
    else:
        got = base.method(bench, "convolution_gradients")([images, filters], upstream, dtype)
    images, filters, upstream = exactly(images, filters, upstream)
    expected = {"the output": forward(images, filters), **backward(images, filters, upstream)}
    return check_tensors(got, expected, at_defaults(dtype), bench.facts)


def forward(images: Array, filters: Array) -> Array:
    """The reference, for any rank and number of groups."""
    x, w = _grouped(images, filters)
    output: Array = sum(
        np.einsum("ngi...,goi->ngo...", x[window], w[tap]) for tap, window in _taps(images, filters)
    )
    return output.reshape(len(images), len(filters), *output.shape[3:])


def backward(images: Array, filters: Array, upstream: Array) -> Dict[str, Array]:
    x, w = _grouped(images, filters)
    dy = upstream.reshape(len(images), *w.shape[:2], -1)
    dx, dw = np.zeros_like(x), np.zeros_like(w)
    for tap, window in _taps(images, filters):
        seen = x[window]
        dx[window] += np.einsum("ngop,goi->ngip", dy, w[tap]).reshape(seen.shape)
        dw[tap] = np.einsum("ngop,ngip->goi", dy, seen.reshape(*seen.shape[:3], -1))
    return {
        "the images' gradient": dx.reshape(images.shape),
        "the filters' gradient": dw.reshape(filters.shape),
    }


def _grouped(images: Array, filters: Array) -> Tuple[Array, Array]:
    groups = images.shape[1] // filters.shape[1]
    x = images.reshape(len(images), groups, -1, *images.shape[2:])
    return x, filters.reshape(groups, -1, *filters.shape[1:])


def _taps(images: Array, filters: Array) -> Iterator[Tuple[Any, Any]]:
    """Each place in a filter, and the part of the images that it meets."""
    sides = [image - window + 1 for image, window in zip(images.shape[2:], filters.shape[2:])]
    for tap in np.ndindex(*filters.shape[2:]):
        yield (..., *tap), (..., *(slice(at, at + side) for at, side in zip(tap, sides)))


def _cases(settings: Json) -> List[Case]:
    return [c for c in CASES if is_wanted(settings, 9 * c.batch * c.inputs * c.outputs * c.size**2)]
