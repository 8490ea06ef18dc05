"""NVRTC: a kernel that is compiled at run time, loaded by the driver and launched."""

import ctypes
import glob
import os

from matrix_probes.bench import Bench
from matrix_probes.native.driver import Driver
from matrix_probes.native.library import Library
from matrix_probes.native.runtime import Runtime, memory
from matrix_probes.operands import operand
from matrix_probes.protocol import Failed
from matrix_probes.reference import check_product

SIZE = 32
SOURCE = b"""
extern "C" __global__ void product(const float *a, const float *b, float *c) {
  float sum = 0;
  for (int i = 0; i < blockDim.x; i++)
    sum += a[blockIdx.x * blockDim.x + i] * b[i * blockDim.x + threadIdx.x];
  c[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
"""


class Nvrtc(Library):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "nvrtc", beside=bench.get(Runtime).path)
        # The wheel's NVRTC has no search path to its own built-ins, so frameworks load them first.
        folder = glob.escape(os.path.dirname(self.path))
        for builtins in sorted(glob.glob(folder + "/libnvrtc-builtins.so.*"))[:1]:
            ctypes.CDLL(builtins, mode=ctypes.RTLD_GLOBAL)

    def status_name(self, status: int) -> str:
        return self.text("nvrtcGetErrorString", status)

    def target(self, capability: int) -> str:
        """Native code if NVRTC knows this GPU, else PTX for the nearest older one."""
        if not hasattr(self.dll, "nvrtcGetSupportedArchs"):
            return f"compute_{min(capability, 50)}"
        count = ctypes.c_int()
        self.call("nvrtcGetNumSupportedArchs", ctypes.byref(count))
        known = (ctypes.c_int * count.value)()
        self.call("nvrtcGetSupportedArchs", known)
        nearest = max((number for number in known if number <= capability), default=capability)
        return f"{'sm' if nearest == capability else 'compute'}_{nearest}"

    def compile(self, target: str) -> bytes:
        program = ctypes.c_void_p()
        self.call("nvrtcCreateProgram", ctypes.byref(program), SOURCE, b"product.cu", 0, None, None)
        options = (ctypes.c_char_p * 1)(f"--gpu-architecture={target}".encode())
        status = self.dll.nvrtcCompileProgram(program, 1, options)
        if status != 0:
            log = self._output(program, "ProgramLog").decode(errors="replace").strip("\0\n")
            raise Failed(f"nvrtcCompileProgram returned {self.status_name(status)}: {log}")
        return self._output(program, "CUBIN" if target.startswith("sm") else "PTX")

    def _output(self, program: ctypes.c_void_p, kind: str) -> bytes:
        size = ctypes.c_size_t()
        self.call(f"nvrtcGet{kind}Size", program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        self.call(f"nvrtcGet{kind}", program, buffer)
        return buffer.raw


def kernel(bench: Bench) -> str:
    nvrtc, driver = bench.get(Nvrtc), Driver()
    target = nvrtc.target(int(bench.settings["capability"].replace(".", "")))
    code = nvrtc.compile(target)
    shape = (1, SIZE, SIZE)
    a, b = operand("nvrtc a", shape, "float32"), operand("nvrtc b", shape, "float32")
    with memory(bench) as gpu:
        buffers = [gpu.upload(a, "float32"), gpu.upload(b, "float32"), gpu.output(shape, "float32")]
        module, function = ctypes.c_void_p(), ctypes.c_void_p()
        driver.call("cuModuleLoadData", ctypes.byref(module), code)
        driver.call("cuModuleGetFunction", ctypes.byref(function), module, b"product")
        arguments = (ctypes.c_void_p * 3)(*map(ctypes.addressof, buffers))
        grid = block = (SIZE, 1, 1)
        driver.call("cuLaunchKernel", function, *grid, *block, 0, None, arguments, None)
        c = gpu.download(buffers[2], shape, "float32")
    return f"compiled for {target}; {check_product(a, b, c, 'float32', bench.facts)}"
