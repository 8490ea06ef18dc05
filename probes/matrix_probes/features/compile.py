"""Kernels that are compiled at run time. Every compiler's cache starts empty."""

from typing import Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import nvrtc, runtime
from matrix_probes.operands import operand
from matrix_probes.protocol import Json, Reproduced
from matrix_probes.reference import check_matmul, check_tensors, exactly
from matrix_probes.steps import Step

ORDER = 60
SIZE = 32
SOURCE = b"""
extern "C" __global__ void probe(const float *a, const float *b, float *c) {
  float sum = 0;
  for (int i = 0; i < blockDim.x; i++)
    sum += a[blockIdx.x * blockDim.x + i] * b[i * blockDim.x + threadIdx.x];
  c[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
"""


def libraries(settings: Json) -> Iterator[Step]:
    yield Step("nvrtc.compiled-kernel", "runtime", in_nvrtc, [runtime.CONTEXT])


def defaults(settings: Json) -> Iterator[Step]:
    yield base.at_defaults(settings, "compiled-kernel", in_framework)
    yield base.at_defaults(settings, "compiled function and backward", function)
    yield base.at_defaults(settings, "compiled gather", gather)


def in_nvrtc(bench: Bench) -> str:
    shape = (1, SIZE, SIZE)
    a, b = operand("nvrtc a", shape, "float32"), operand("nvrtc b", shape, "float32")
    checked = check_matmul(a, b, nvrtc.launch(bench, SOURCE, [a, b], shape), "float32", bench.facts)
    return f"compiled for {bench.facts['target']}; {checked}"


def in_framework(bench: Bench) -> str:
    integers = np.arange(2, 17, dtype="int32").reshape(5, 3)
    got = base.method(bench, "row_products")(integers)
    return check_tensors([got], {"the products": integers.prod(axis=1)}, "exact", bench.facts)


def function(bench: Bench) -> str:
    """softmax(sin(x) × w), through torch.compile or XLA. Both take the sine from libdevice."""
    *operands, upstream = (operand(f"compiled {x}", (64, 200), "float32") for x in "xwd")
    got = base.method(bench, "compiled")(operands, upstream)
    x, w, dy = exactly(*operands, upstream)
    y = np.exp(np.sin(x) * w)
    y /= y.sum(axis=1, keepdims=True)
    inner = y * (dy - (dy * y).sum(axis=1, keepdims=True))
    expected = {
        "the output": y,
        "x's gradient": inner * w * np.cos(x),
        "w's gradient": inner * np.sin(x),
    }
    return check_tensors(got, expected, "float32", bench.facts)


def gather(bench: Bench) -> str:
    """Some releases of ptxas drop the absolute value of an index that XLA then clamps."""
    table, rows = np.arange(18, dtype="int32").reshape(6, 3), np.arange(-3, 3, dtype="int32")
    got, expected = base.method(bench, "gather_at_absolute")(table, rows), table[np.abs(rows), 0]
    if np.array_equal(got, table[np.maximum(rows, 0), 0]):
        raise Reproduced("ptxas-drops-abs", f"it gave {got.tolist()}, not {expected.tolist()}")
    return check_tensors([got], {"the result": expected}, "exact", bench.facts)
