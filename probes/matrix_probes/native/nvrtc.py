"""NVRTC: a kernel that is compiled at run time, loaded by the driver and launched."""

import ctypes
import glob
import os
import uuid
from typing import Sequence

from matrix_probes import locate
from matrix_probes.bench import Bench
from matrix_probes.native.driver import Driver
from matrix_probes.native.library import Library
from matrix_probes.native.runtime import Runtime, memory
from matrix_probes.operands import Array
from matrix_probes.protocol import Failed


class Nvrtc(Library):
    def __init__(self, bench: Bench) -> None:
        path = locate.find("nvrtc", bench.settings, beside=bench.get(Runtime).path)
        super().__init__(bench, "nvrtc", path)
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

    def compile(self, source: bytes, target: str) -> bytes:
        program = ctypes.c_void_p()
        self.call("nvrtcCreateProgram", ctypes.byref(program), source, b"probe.cu", 0, None, None)
        options = (ctypes.c_char_p * 1)(f"--gpu-architecture={target}".encode())
        status = self.dll.nvrtcCompileProgram(program, 1, options)
        if status != 0:
            log = self._output(program, "ProgramLog").decode(errors="replace").strip("\0\n")
            raise Failed(f"nvrtcCompileProgram returned {self.status_name(status)}: {log}")
        return self._output(program, "CUBIN" if target.startswith("sm") else "PTX")

    def _output(self, program: ctypes.c_void_p, kind: str) -> bytes:
        buffer = ctypes.create_string_buffer(self.size(f"nvrtcGet{kind}Size", program).value)
        self.call(f"nvrtcGet{kind}", program, buffer)
        return buffer.raw


def launch(bench: Bench, source: bytes, inputs: Sequence[Array], shape: Sequence[int]) -> Array:
    """The float32 output of the kernel `probe`, with a block for each row and a thread a column."""
    nvrtc, driver = bench.get(Nvrtc), Driver()
    bench.facts["target"] = target = nvrtc.target(
        int(bench.settings["capability"].replace(".", ""))
    )
    # From 12.9 on it keeps what it has compiled, in the driver's cache.
    code = nvrtc.compile(source + f"// {uuid.uuid4()}".encode(), target)
    with memory(bench) as gpu:
        buffers = [*(gpu.upload(one, "float32") for one in inputs), gpu.output(shape, "float32")]
        module, function = ctypes.c_void_p(), ctypes.c_void_p()
        driver.call("cuModuleLoadData", ctypes.byref(module), code)
        driver.call("cuModuleGetFunction", ctypes.byref(function), module, b"probe")
        arguments = (ctypes.c_void_p * len(buffers))(*map(ctypes.addressof, buffers))
        grid, block = (shape[-2], 1, 1), (shape[-1], 1, 1)
        driver.call("cuLaunchKernel", function, *grid, *block, 0, None, arguments, None)
        return gpu.download(buffers[-1], shape, "float32")
