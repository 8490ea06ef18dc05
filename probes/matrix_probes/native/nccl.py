"""NCCL, with every GPU in one process."""

import ctypes
from typing import List

from matrix_probes.bench import Bench
from matrix_probes.native.cublas import Sibling
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array

FLOAT32, SUM = 7, 0


class Nccl(Sibling):
    NAME = "nccl"

    def status_name(self, status: int) -> str:
        return self.text("ncclGetErrorString", status)


def all_reduce(bench: Bench, rows: Array) -> List[Array]:
    """What each GPU has after the sum, to which each gave one row."""
    nccl, shape = bench.get(Nccl), rows.shape[1:]
    communicators = (ctypes.c_void_p * len(rows))()
    with memory(bench) as gpu:
        nccl.call("ncclCommInitAll", communicators, len(rows), None)
        buffers, found = [], []
        for index, row in enumerate(rows):
            gpu.runtime.call("cudaSetDevice", index)
            buffers.append((gpu.upload(row, "float32"), gpu.output(shape, "float32")))
        nccl.call("ncclGroupStart")
        for pair, communicator in zip(buffers, map(ctypes.c_void_p, communicators)):
            count = ctypes.c_size_t(shape[0])
            nccl.call("ncclAllReduce", *pair, count, FLOAT32, SUM, communicator, None)
        nccl.call("ncclGroupEnd")
        # Backwards, to end on the first GPU.
        for index in reversed(range(len(rows))):
            gpu.runtime.call("cudaSetDevice", index)
            found.append(gpu.download(buffers[index][1], shape, "float32"))
        for communicator in map(ctypes.c_void_p, communicators):
            nccl.call("ncclCommDestroy", communicator)
    return found[::-1]
