"""cuBLASLt, through which frameworks run matmuls with a workspace, a bias or a narrow type."""

import ctypes
from typing import Any, NamedTuple, Optional

from matrix_probes.bench import Bench
from matrix_probes.native import cublas
from matrix_probes.native.library import scalar
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array
from matrix_probes.protocol import Skipped

TYPES = {"float32": 0, "float16": 2, "int8": 3, "int32": 10, "bfloat16": 14, "float8": 28}
COMPUTE_32F, COMPUTE_32I = 68, 72
TRANSPOSE_A, TRANSPOSE_B, EPILOGUE, BIAS_POINTER = 3, 4, 7, 8
ADD_BIAS = 4
ORDER, ROW_MAJOR = 1, 1
NOT_SUPPORTED = 15
# What PyTorch and XLA give it on Hopper.
WORKSPACE = 32 << 20


class Matmul(NamedTuple):
    dtype: str
    result: str
    # Whether the left operand and the right one are stored transposed.
    transposed: str = "nn"
    workspace: int = WORKSPACE
    # Say so in the layouts, where frameworks would swap the operands.
    row_major: bool = False


class CublasLt(cublas.Sibling):
    NAME, PREFIX, STATUSES = "cublasLt", "CUBLAS_STATUS_", cublas.STATUSES

    def set(self, kind: str, descriptor: ctypes.c_void_p, attribute: int, value: Any) -> None:
        size = ctypes.c_size_t(ctypes.sizeof(value))
        self.call(f"cublasLt{kind}SetAttribute", descriptor, attribute, ctypes.byref(value), size)

    def layout(self, rows: int, columns: int, dtype: str, row_major: bool) -> ctypes.c_void_p:
        """Of a C array of this shape."""
        sizes = (rows, columns, columns) if row_major else (columns, rows, columns)
        layout = self.create(
            "cublasLtMatrixLayoutCreate", TYPES[dtype], *map(ctypes.c_int64, sizes)
        )
        if row_major:
            self.set("MatrixLayout", layout, ORDER, ctypes.c_int(ROW_MAJOR))
        return layout


def handle(bench: Bench) -> ctypes.c_void_p:
    return bench.get(CublasLt).create("cublasLtCreate")


def matmul(
    bench: Bench, left: Array, right: Array, how: Matmul, bias: Optional[Array] = None
) -> Array:
    """`left @ right + bias`."""
    library, shape = bench.get(CublasLt), (left.shape[0], right.shape[1])
    if library.major < (12 if how.dtype == "float8" else 11):
        raise Skipped(f"cuBLASLt {library.version} predates this call")
    is_integer = how.dtype == "int8"
    types = (COMPUTE_32I, TYPES["int32"]) if is_integer else (COMPUTE_32F, TYPES["float32"])
    one = ctypes.byref(ctypes.c_int(1)) if is_integer else scalar(1)
    sides = list(zip((left, right), how.transposed))[:: 1 if how.row_major else -1]
    with memory(bench) as gpu:
        operation, operands = library.create("cublasLtMatmulDescCreate", *types), []
        for attribute, (values, flag) in zip((TRANSPOSE_A, TRANSPOSE_B), sides):
            library.set("MatmulDesc", operation, attribute, ctypes.c_int(flag == "t"))
            stored = values.T.copy() if flag == "t" else values
            layout = library.layout(stored.shape[0], stored.shape[1], how.dtype, how.row_major)
            operands += [gpu.upload(stored, how.dtype), layout]
        if bias is not None:
            library.set("MatmulDesc", operation, EPILOGUE, ctypes.c_int(ADD_BIAS))
            library.set("MatmulDesc", operation, BIAS_POINTER, gpu.upload(bias, how.result))
        result = [gpu.output(shape, how.result), library.layout(*shape, how.result, how.row_major)]
        status = library.dll.cublasLtMatmul(
            *(bench.get(handle), operation, one, *operands, scalar(0), *result, *result, None),
            *(gpu.allocate(how.workspace), ctypes.c_size_t(how.workspace), None),
        )
        # What it supports grew with each release of CUDA 11.
        if status == NOT_SUPPORTED and library.major == 11:
            raise Skipped(f"cuBLASLt {library.version} does not support it")
        library.check("cublasLtMatmul", status)
        return gpu.download(result[0], shape, how.result)
