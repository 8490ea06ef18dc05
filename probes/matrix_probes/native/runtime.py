"""The CUDA runtime: a context, and memory on the GPU."""

import contextlib
import ctypes
from typing import Iterator, List, Sequence

from matrix_probes import locate
from matrix_probes.bench import Bench
from matrix_probes.native import driver
from matrix_probes.native.library import Library
from matrix_probes.operands import Array, empty_packed, landing, pack, unpack
from matrix_probes.protocol import Skipped, Wrong
from matrix_probes.steps import Step

TO_DEVICE, TO_HOST = 1, 2
INTEGRATED = 18
# Repeated, this byte is a huge finite number in every type, which no probe can produce.
SENTINEL = 0x7B


class Runtime(Library):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "cudart", locate.find("cudart", bench.settings))
        self.bench = bench

    @property
    def is_unified(self) -> bool:
        return self.bench.get(driver.Driver).number("cuDeviceGetAttribute", INTEGRATED, 0) == 1

    def status_name(self, status: int) -> str:
        # The name, since the numbers changed in CUDA 10.1.
        return self.text("cudaGetErrorName", status)

    def free_bytes(self) -> int:
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        self.call("cudaMemGetInfo", ctypes.byref(free), ctypes.byref(total))
        # Where the GPU's memory is the machine's, CUDA counts the page cache as used.
        return max(free.value, _available()) if self.is_unified else free.value


def _available() -> int:
    with open("/proc/meminfo") as lines:
        return sum(int(line.split()[1]) << 10 for line in lines if line.startswith("MemAvailable"))


class Memory:
    """The buffers of one probe."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.buffers: List[ctypes.c_void_p] = []

    def allocate(self, size: int) -> ctypes.c_void_p:
        pointer = ctypes.c_void_p()
        self.runtime.call("cudaMalloc", ctypes.byref(pointer), ctypes.c_size_t(max(size, 1)))
        self.buffers.append(pointer)
        return pointer

    def upload(self, values: Array, dtype: str) -> ctypes.c_void_p:
        stored = pack(values, dtype)
        pointer = self.allocate(stored.nbytes)
        source, size = ctypes.c_void_p(stored.ctypes.data), ctypes.c_size_t(stored.nbytes)
        self.runtime.call("cudaMemcpy", pointer, source, size, TO_DEVICE)
        return pointer

    def output(self, shape: Sequence[int], dtype: str) -> ctypes.c_void_p:
        size = empty_packed(shape, dtype).nbytes
        pointer = self.allocate(size)
        self.runtime.call("cudaMemset", pointer, SENTINEL, ctypes.c_size_t(size))
        return pointer

    def download(self, pointer: ctypes.c_void_p, shape: Sequence[int], dtype: str) -> Array:
        self.runtime.call("cudaDeviceSynchronize")
        stored = landing(shape, dtype)
        target, size = ctypes.c_void_p(stored.ctypes.data), ctypes.c_size_t(stored.nbytes)
        self.runtime.call("cudaMemcpy", target, pointer, size, TO_HOST)
        raw = stored.reshape(-1).view("uint8")
        if raw[0] == SENTINEL and raw.min() == raw.max():
            raise Wrong("the call reported success and left its output untouched")
        return unpack(stored, dtype)


@contextlib.contextmanager
def memory(bench: Bench) -> Iterator[Memory]:
    runtime = bench.get(Runtime)
    # Measured before the work, while the context is sound: it tells a full GPU from a bad stack.
    bench.facts["free_bytes"] = runtime.free_bytes()
    buffers = Memory(runtime)
    try:
        yield buffers
    finally:
        for pointer in buffers.buffers:
            runtime.dll.cudaFree(pointer)


def require_type(bench: Bench, dtype: str) -> None:
    lowest = bench.settings["lowest_capability"].get(dtype)
    if lowest and float(bench.settings["capability"]) < float(lowest):
        raise Skipped(f"{dtype} needs compute capability {lowest}")


def load(bench: Bench) -> str:
    return f"CUDA runtime {bench.get(Runtime).version or 'of unknown version'}"


def context(bench: Bench) -> str:
    runtime = bench.get(Runtime)
    runtime.call("cudaFree", None)
    bench.facts["free_bytes"] = free = runtime.free_bytes()
    return f"{free >> 20} MiB free"


RUNTIME = Step("runtime.load", "runtime", load, on_gpu=False)
CONTEXT = Step("runtime.context", "runtime", context, [driver.PROBE, RUNTIME])
