"""CuPy, which has no CPU path, no gradients and, from 14 on, no use for cuDNN."""

import contextlib
import importlib
import re
from typing import Any, Iterator, List, Sequence

import cupy

from matrix_probes import locate
from matrix_probes.bench import Bench
from matrix_probes.frameworks.base import Framework
from matrix_probes.inventory import cuda_version
from matrix_probes.operands import Array, compressed_rows, landing, pack
from matrix_probes.protocol import Missing, Skipped

# As the loader says it, and as NVIDIA's pathfinder does.
ABSENT = r'lib({0})\.so[.\d]*: cannot open shared object|Failure finding "lib({0})\.so'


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

    def matmul(self, left: Array, right: Array, dtype: str) -> Array:
        return self._fetch(cupy.matmul(_put(left, dtype), _put(right, dtype)))

    def linear(self, operands: Sequence[Array], upstream: Array, dtype: str) -> List[Array]:
        x, w, bias, dy = (_put(one, dtype) for one in (*operands, upstream))
        return list(map(self._fetch, [x @ w.T + bias, dy @ w, dy.T @ x, dy.sum(axis=0)]))

    def row_products(self, integers: Array) -> Array:
        kernel = cupy.ReductionKernel("T x", "T y", "x", "a * b", "y = a", "1", "row_products")
        return self._fetch(kernel(cupy.asarray(integers), axis=1))

    def rfft(self, rows: Array) -> Array:
        with self._optional("cufft"):
            return self._fetch(cupy.fft.rfft(_put(rows)))

    def linalg(self, routine: str, operands: Sequence[Array]) -> Array:
        options = {"compute_uv": False} if routine == "svd" else {}
        with self._optional("cusolver", "cusparse"):
            return self._fetch(getattr(cupy.linalg, routine)(*map(_put, operands), **options))

    def sparse_matmul(self, matrix: Array, dense: Array) -> Array:
        with self._optional("cusparse"):
            sparse = importlib.import_module("cupyx.scipy.sparse")
            values, columns, offsets = map(cupy.asarray, compressed_rows(matrix))
            csr = sparse.csr_matrix((values, columns, offsets), matrix.shape)
            return self._fetch(csr.dot(_put(dense)))

    def random(self, distribution: str, count: int, seed: int) -> Array:
        with self._optional("curand"):
            generator = cupy.random.RandomState(seed)
            return self._fetch(getattr(generator, distribution)(size=count, dtype="float32"))

    def _fetch(self, array: Any) -> Array:
        self.require_placement(isinstance(array, cupy.ndarray), type(array))
        return cupy.ascontiguousarray(array).get(out=landing(array.shape, array.dtype.name))

    @contextlib.contextmanager
    def _optional(self, *libraries: str) -> Iterator[None]:
        """CuPy opens these when they are first used, and works without them until then."""
        settings = self.bench.settings
        # In a cell of ours, CuPy must not get the chance to find the host's.
        for name in () if settings["search_system"] else libraries:
            if locate.find(name, settings) is None:
                raise Missing(f"there is no lib{name}", "absent")
        try:
            yield
        except (ImportError, OSError, RuntimeError) as error:
            absent = re.search(ABSENT.format("|".join([*libraries, "nvJitLink"])), str(error))
            if absent:
                raise Missing(f"there is no lib{absent[1] or absent[2]}", "absent") from error
            raise


def _put(values: Array, dtype: str = "float32") -> Any:
    if dtype == "bfloat16":
        raise Skipped("CuPy's arrays take bfloat16 only through another package")
    return cupy.asarray(pack(values, dtype))
