"""cuRAND, whose generators give the same numbers on the CPU as on the GPU."""

import ctypes

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.native.cublas import Sibling
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array

XORWOW = 101
STATUSES = {
    100: "VERSION_MISMATCH",
    102: "ALLOCATION_FAILED",
    201: "LAUNCH_FAILURE",
    202: "PREEXISTING_FAILURE",
    203: "INITIALIZATION_FAILED",
    204: "ARCH_MISMATCH",
    999: "INTERNAL_ERROR",
}


class Curand(Sibling):
    NAME, PREFIX, STATUSES = "curand", "CURAND_STATUS_", STATUSES

    def fill(self, create: str, target: ctypes.c_void_p, count: int, seed: int) -> None:
        generator = self.create(create, XORWOW)
        self.call("curandSetPseudoRandomGeneratorSeed", generator, ctypes.c_uint64(seed))
        self.call("curandGenerateUniform", generator, target, ctypes.c_size_t(count))


def uniform(bench: Bench, count: int, seed: int) -> Array:
    with memory(bench) as gpu:
        result = gpu.output([count], "float32")
        bench.get(Curand).fill("curandCreateGenerator", result, count, seed)
        return gpu.download(result, [count], "float32")


def uniform_on_cpu(bench: Bench, count: int, seed: int) -> Array:
    values = np.zeros(count, "float32")
    target = ctypes.c_void_p(values.ctypes.data)
    bench.get(Curand).fill("curandCreateGeneratorHost", target, count, seed)
    return values
