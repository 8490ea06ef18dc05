"""cuDNN: a handle, and convolutions with their gradients."""

import ctypes
from typing import Any, List, Sequence

import numpy as np

from matrix_probes import locate
from matrix_probes.bench import Bench
from matrix_probes.native.library import Library, array, scalar
from matrix_probes.native.runtime import CONTEXT, Memory, memory
from matrix_probes.operands import Array
from matrix_probes.steps import Step

DATA_TYPES = {"float32": 0, "float16": 2}
NCHW = 0
CROSS_CORRELATION = 1
# In each of the three directions, the one that takes every type, rank and number of groups.
ALGORITHM = 1


class Cudnn(Library):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "cudnn", locate.find("cudnn", bench.settings))

    def status_name(self, status: int) -> str:
        return self.text("cudnnGetErrorString", status)

    def descriptor(self, kind: str, setter: str, *settings: Any) -> ctypes.c_void_p:
        function = f"cudnnSet{kind}{setter}Descriptor"
        self.require(function)
        descriptor = self.create(f"cudnnCreate{kind}Descriptor")
        self.call(function, descriptor, *settings)
        return descriptor

    def tensor(self, shape: Sequence[int], dtype: str) -> ctypes.c_void_p:
        if len(shape) == 4:
            return self.descriptor("Tensor", "4d", NCHW, DATA_TYPES[dtype], *shape)
        strides = array(*np.empty(shape, "uint8").strides)
        return self.descriptor(
            "Tensor", "Nd", DATA_TYPES[dtype], len(shape), array(*shape), strides
        )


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
    with memory(bench) as gpu:
        return _Convolution(bench, gpu, images, filters, dtype).forward()


def convolution_gradients(
    bench: Bench, images: Array, filters: Array, upstream: Array, dtype: str
) -> List[Array]:
    """The output, and the gradients of the images and the filters."""
    bench.get(Cudnn).require("cudnnConvolutionBackwardData")
    with memory(bench) as gpu:
        layer = _Convolution(bench, gpu, images, filters, dtype)
        return [layer.forward(), *layer.backward(upstream)]


class _Convolution:
    """Each operand is a descriptor and a pointer."""

    def __init__(self, bench: Bench, gpu: Memory, images: Array, filters: Array, dtype: str):
        self.cudnn, self.handle = bench.get(Cudnn), bench.get(handle)
        self.gpu, self.dtype = gpu, dtype
        sides = (image - window + 1 for image, window in zip(images.shape[2:], filters.shape[2:]))
        self.shapes = [images.shape, filters.shape, (len(images), len(filters), *sides)]
        kind, rank, describe = DATA_TYPES[dtype], images.ndim - 2, self.cudnn.descriptor
        # The padding, the strides and the dilation; then the type of the sums.
        steps, rest = [(0,) * rank, (1,) * rank, (1,) * rank], (CROSS_CORRELATION, 0)
        if rank == 2:
            weights = describe("Filter", "4d", kind, NCHW, *filters.shape)
            self.operation = describe("Convolution", "2d", *sum(steps, ()), *rest)
        else:
            weights = describe("Filter", "Nd", kind, NCHW, filters.ndim, array(*filters.shape))
            self.operation = describe("Convolution", "Nd", rank, *(array(*s) for s in steps), *rest)
        if images.shape[1] != filters.shape[1]:
            self.cudnn.require("cudnnSetConvolutionGroupCount")
            groups = images.shape[1] // filters.shape[1]
            self.cudnn.call("cudnnSetConvolutionGroupCount", self.operation, groups)
        self.x = [self.cudnn.tensor(images.shape, dtype), gpu.upload(images, dtype)]
        self.w = [weights, gpu.upload(filters, dtype)]
        self.y = self.cudnn.tensor(self.shapes[2], dtype)

    def forward(self) -> Array:
        return self._run("Forward", self.x, self.w, self.y, self.shapes[2])

    def backward(self, upstream: Array) -> List[Array]:
        dy = [self.y, self.gpu.upload(upstream, self.dtype)]
        return [
            self._run("BackwardData", self.w, dy, self.x[0], self.shapes[0]),
            self._run("BackwardFilter", self.x, dy, self.w[0], self.shapes[1]),
        ]

    def _run(self, direction: str, a: Any, b: Any, result: Any, shape: Sequence[int]) -> Array:
        needed = self.cudnn.size(
            f"cudnnGetConvolution{direction}WorkspaceSize",
            *(self.handle, a[0], b[0], self.operation, result, ALGORITHM),
        )
        pointer = self.gpu.output(shape, self.dtype)
        self.cudnn.call(
            f"cudnnConvolution{direction}",
            *(self.handle, scalar(1), *a, *b, self.operation, ALGORITHM),
            *(self.gpu.allocate(needed.value), needed, scalar(0), result, pointer),
        )
        return self.gpu.download(pointer, shape, self.dtype)
