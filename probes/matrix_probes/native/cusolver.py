"""cuSOLVER."""

import ctypes

from matrix_probes.bench import Bench
from matrix_probes.native.cublas import Sibling
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array

STATUSES = {
    1: "NOT_INITIALIZED",
    2: "ALLOC_FAILED",
    3: "INVALID_VALUE",
    4: "ARCH_MISMATCH",
    6: "EXECUTION_FAILED",
    7: "INTERNAL_ERROR",
}


class Cusolver(Sibling):
    NAME, LINKS = "cusolver", ["nvJitLink", "cusparse"]
    PREFIX, STATUSES = "CUSOLVER_STATUS_", STATUSES


def solve(bench: Bench, matrix: Array, sides: Array) -> Array:
    """By LU decomposition. The operands go in transposed, since cuSOLVER is column-major."""
    cusolver, (n, count), needed = bench.get(Cusolver), sides.shape, ctypes.c_int()
    with memory(bench) as gpu:
        handle = cusolver.create("cusolverDnCreate")
        a, b = gpu.upload(matrix.T, "float32"), gpu.upload(sides.T, "float32")
        cusolver.call("cusolverDnSgetrf_bufferSize", handle, n, n, a, n, ctypes.byref(needed))
        workspace, pivots, info = (gpu.allocate(4 * size) for size in (needed.value, n, 1))
        cusolver.call("cusolverDnSgetrf", handle, n, n, a, n, workspace, pivots, info)
        cusolver.call("cusolverDnSgetrs", handle, 0, n, count, a, n, pivots, b, n, info)
        return gpu.download(b, (count, n), "float32").T
