"""CuPy, which has neither a CPU path nor, from 14 on, any use for cuDNN."""

import contextlib

import cupy

from matrix_probes.bench import Bench
from matrix_probes.frameworks.base import Framework, require_placement
from matrix_probes.inventory import cuda_version
from matrix_probes.operands import Array, landing, pack
from matrix_probes.protocol import Skipped


class Adapter(Framework):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.version = str(cupy.__version__)
        # The releases that have this function carry a CUDA runtime of their own.
        if hasattr(cupy.cuda, "get_local_runtime_version"):
            with contextlib.suppress(cupy.cuda.runtime.CUDARuntimeError):
                version = cuda_version(cupy.cuda.runtime.runtimeGetVersion())
                bench.inventory.add_static("cudart", version, cupy.__path__[0])

    def gpu(self) -> str:
        device = cupy.cuda.Device(0)
        device.synchronize()
        return f"device 0, sm_{device.compute_capability}"

    def matmul(self, left: Array, right: Array, dtype: str, device: str) -> Array:
        if dtype == "bfloat16":
            raise Skipped("CuPy's arrays take bfloat16 only through another package")
        result = cupy.matmul(cupy.asarray(pack(left, dtype)), cupy.asarray(pack(right, dtype)))
        require_placement(device, isinstance(result, cupy.ndarray), type(result))
        return result.get(out=landing(result.shape, dtype))

    def row_products(self, integers: Array) -> Array:
        kernel = cupy.ReductionKernel("T x", "T y", "x", "a * b", "y = a", "1", "row_products")
        return kernel(cupy.asarray(integers), axis=1).get()
