"""cuSPARSE, through the generic interface that came with CUDA 10.1."""

import ctypes

from matrix_probes.bench import Bench
from matrix_probes.native import cusolver
from matrix_probes.native.cublas import Sibling
from matrix_probes.native.library import scalar
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array, compressed_rows

INDEX_32I, FROM_ZERO, FLOAT32, NO_TRANSPOSE, DEFAULT_ALGORITHM = 2, 0, 0, 0, 0


class Cusparse(Sibling):
    NAME, LINKS = "cusparse", ["nvJitLink"]
    # The two number their statuses alike.
    PREFIX, STATUSES = "CUSPARSE_STATUS_", cusolver.STATUSES


def times_vector(bench: Bench, matrix: Array, vector: Array) -> Array:
    """`matrix` goes to the GPU in CSR form."""
    cusparse, (values, columns, offsets) = bench.get(Cusparse), compressed_rows(matrix)
    cusparse.require("cusparseSpMV")
    height, width, count = map(ctypes.c_int64, (*matrix.shape, len(values)))
    with memory(bench) as gpu:
        handle, result = cusparse.create("cusparseCreate"), gpu.output([len(matrix)], "float32")
        a = cusparse.create(
            "cusparseCreateCsr",
            *(height, width, count, gpu.upload(offsets, "int32"), gpu.upload(columns, "int32")),
            *(gpu.upload(values, "float32"), INDEX_32I, INDEX_32I, FROM_ZERO),
            FLOAT32,
        )
        x = cusparse.create("cusparseCreateDnVec", width, gpu.upload(vector, "float32"), FLOAT32)
        y = cusparse.create("cusparseCreateDnVec", height, result, FLOAT32)
        call = (handle, NO_TRANSPOSE, scalar(1), a, x, scalar(0), y, FLOAT32, DEFAULT_ALGORITHM)
        needed = cusparse.size("cusparseSpMV_bufferSize", *call)
        cusparse.call("cusparseSpMV", *call, gpu.allocate(needed.value))
        return gpu.download(result, [len(matrix)], "float32")
