"""cuDNN: a handle, and a real forward convolution."""

import ctypes

from matrix_probes.bench import Bench
from matrix_probes.native.library import Library
from matrix_probes.native.runtime import CONTEXT, memory
from matrix_probes.operands import Array
from matrix_probes.steps import Step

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


LOAD = Step("cudnn.load", "cudnn", load, on_gpu=False)
CREATE = Step("cudnn.create", "cudnn", create, [CONTEXT, LOAD], loads_code=True)


def convolution(bench: Bench, images: Array, filters: Array, dtype: str) -> Array:
    cudnn, kind = bench.get(Cudnn), DATA_TYPES[dtype]
    sides = (image - window + 1 for image, window in zip(images.shape[2:], filters.shape[2:]))
    shape = (images.shape[0], filters.shape[0], *sides)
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
        return gpu.download(result, shape, dtype)
