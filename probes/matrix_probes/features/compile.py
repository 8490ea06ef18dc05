"""Kernels that are compiled at run time."""

from typing import Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import nvrtc, runtime
from matrix_probes.operands import operand
from matrix_probes.protocol import Json, Wrong
from matrix_probes.reference import check_matmul
from matrix_probes.steps import Step

ORDER = 30
SIZE = 32
SOURCE = b"""
extern "C" __global__ void probe(const float *a, const float *b, float *c) {
  float sum = 0;
  for (int i = 0; i < blockDim.x; i++)
    sum += a[blockIdx.x * blockDim.x + i] * b[i * blockDim.x + threadIdx.x];
  c[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
"""


def native(settings: Json) -> Iterator[Step]:
    yield Step("nvrtc.compiled-kernel", "runtime", in_nvrtc, [runtime.CONTEXT])


def framework(settings: Json) -> Iterator[Step]:
    yield base.on_gpu(settings, "compiled-kernel", in_framework)


def in_nvrtc(bench: Bench) -> str:
    shape = (1, SIZE, SIZE)
    a, b = operand("nvrtc a", shape, "float32"), operand("nvrtc b", shape, "float32")
    checked = check_matmul(a, b, nvrtc.launch(bench, SOURCE, [a, b], shape), "float32", bench.facts)
    return f"compiled for {bench.facts['target']}; {checked}"


def in_framework(bench: Bench) -> str:
    integers = np.arange(2, 17, dtype="int64").reshape(5, 3)
    got, expected = base.method(bench, "row_products")(integers), integers.prod(axis=1)
    if not np.array_equal(got, expected):
        raise Wrong(f"the kernel gave {got.tolist()}, not {expected.tolist()}")
    return "compiled, and exact"
