"""cuDNN: a handle, and a real forward convolution."""

import ctypes

from matrix_probes.bench import Bench
from matrix_probes.native.library import Library
from matrix_probes.native.runtime import memory, require_type
from matrix_probes.operands import operand
from matrix_probes.reference import check_convolution

DATA_TYPES = {"float32": 0, "float16": 2}
NCHW = 0
CROSS_CORRELATION = 1
IMPLICIT_PRECOMPUTED_GEMM = 1


class Cudnn(Library):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "cudnn")

    def status_name(self, status: int) -> str:
        return self.text("cudnnGetErrorString", status)

    def descriptor(self, kind: str, setter: str, *settings: int) -> ctypes.c_void_p:
        descriptor = self.create(f"cudnnCreate{kind}Descriptor")
        self.call(f"cudnnSet{kind}{setter}Descriptor", descriptor, *settings)
        return descriptor


def handle(bench: Bench) -> ctypes.c_void_p:
    return bench.get(Cudnn).create("cudnnCreate")


def load(bench: Bench) -> str:
    return f"cuDNN {bench.get(Cudnn).version}"


def create(bench: Bench) -> str:
    with memory(bench):
        bench.get(handle)
    return "handle created"


def convolution(bench: Bench, batch: int, inputs: int, outputs: int, size: int, dtype: str) -> str:
    require_type(bench, dtype)
    cudnn, kind = bench.get(Cudnn), DATA_TYPES[dtype]
    images = operand("cudnn images", (batch, inputs, size, size), dtype)
    filters = operand("cudnn filters", (outputs, inputs, 3, 3), dtype)
    shape = (batch, outputs, size - 2, size - 2)
    with memory(bench) as gpu:
        context = bench.get(handle)
        x = cudnn.descriptor("Tensor", "4d", NCHW, kind, *images.shape)
        w = cudnn.descriptor("Filter", "4d", kind, NCHW, *filters.shape)
        y = cudnn.descriptor("Tensor", "4d", NCHW, kind, *shape)
        padding, stride, dilation = (0, 0), (1, 1), (1, 1)
        settings = (*padding, *stride, *dilation, CROSS_CORRELATION, DATA_TYPES["float32"])
        operation = cudnn.descriptor("Convolution", "2d", *settings)

        algorithm, needed = IMPLICIT_PRECOMPUTED_GEMM, ctypes.c_size_t()
        cudnn.call(
            "cudnnGetConvolutionForwardWorkspaceSize",
            *(context, x, w, operation, y, algorithm, ctypes.byref(needed)),
        )
        result = gpu.output(shape, dtype)
        one, zero = ctypes.byref(ctypes.c_float(1)), ctypes.byref(ctypes.c_float(0))
        cudnn.call(
            "cudnnConvolutionForward",
            *(context, one, x, gpu.upload(images, dtype), w, gpu.upload(filters, dtype)),
            *(operation, algorithm, gpu.allocate(needed.value), needed, zero, y, result),
        )
        got = gpu.download(result, shape, dtype)
    return check_convolution(images, filters, got, dtype, bench.facts)
