"""cuFFT."""

import ctypes

from matrix_probes.bench import Bench
from matrix_probes.native.cublas import Sibling
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array

REAL_TO_COMPLEX = 0x2A
STATUSES = {
    2: "ALLOC_FAILED",
    4: "INVALID_VALUE",
    5: "INTERNAL_ERROR",
    6: "EXEC_FAILED",
    7: "SETUP_FAILED",
    8: "INVALID_SIZE",
    16: "NOT_SUPPORTED",
}


class Cufft(Sibling):
    NAME, LINKS, PREFIX, STATUSES = "cufft", ["nvJitLink"], "CUFFT_", STATUSES


def rfft(bench: Bench, rows: Array) -> Array:
    cufft, plan = bench.get(Cufft), ctypes.c_int()
    shape = (len(rows), rows.shape[1] // 2 + 1)
    with memory(bench) as gpu:
        cufft.call("cufftPlan1d", ctypes.byref(plan), rows.shape[1], REAL_TO_COMPLEX, len(rows))
        result = gpu.output(shape, "complex64")
        cufft.call("cufftExecR2C", plan, gpu.upload(rows, "float32"), result)
        return gpu.download(result, shape, "complex64")
