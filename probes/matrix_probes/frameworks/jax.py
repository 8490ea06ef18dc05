"""JAX, which falls back to the CPU with no more than a warning."""

import importlib
import re
from typing import TYPE_CHECKING, Any, Callable, List, Optional, Sequence

import jax
import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks.base import Framework
from matrix_probes.operands import Array, pack
from matrix_probes.protocol import OnCpu, Skipped

if TYPE_CHECKING:
    from matrix_probes.features.training import Training

jnp = jax.numpy
UNTUNED = {"xla_gpu_autotune_level": 0, "xla_gpu_enable_triton_gemm": False}


class Adapter(Framework):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.version = str(jax.__version__)
        if self.full_precision:
            # Or float64 would silently become float32.
            jax.config.update("jax_enable_x64", True)

    def gpu(self) -> str:
        device = jax.devices()[0]
        if device.platform == "cpu":
            raise OnCpu("JAX fell back to the CPU")
        return str(device.device_kind)

    def matmul(self, left: Array, right: Array, dtype: str) -> Array:
        a, b = self._put(left, dtype), self._put(right, dtype)

        def multiply(a: Any, b: Any) -> Any:
            return jnp.matmul(a, b, precision=jax.lax.Precision.HIGHEST)

        return self._fetch((multiply if self.tunes else _untuned(multiply, a, b))(a, b))

    def linear(self, operands: Sequence[Array], upstream: Array, dtype: str) -> List[Array]:
        return self._gradients(lambda x, w, bias: x @ w.T + bias, operands, upstream, dtype)

    def int8_matmul(self, left: Array, right: Array) -> Array:
        return self._run(
            lambda a, b: jnp.matmul(a, b, preferred_element_type="int32"), [left, right], "int8"
        )

    def convolution(self, images: Array, filters: Array, dtype: str) -> Array:
        x, w = self._put(images, dtype), self._put(filters, dtype)

        def convolve(x: Any, w: Any) -> Any:
            return jax.lax.conv(x, w, (1, 1), "VALID", precision=jax.lax.Precision.HIGHEST)

        return self._fetch(_untuned(convolve, x, w)(x, w))

    def convolution_gradients(
        self, operands: Sequence[Array], upstream: Array, dtype: str
    ) -> List[Array]:
        return self._gradients(_convolve, operands, upstream, dtype)

    def train(self, job: "Training") -> List[Array]:
        scale = job.loss_scale if job.dtype == "float16" else 1

        def loss(parameters: Any, images: Any, targets: Any) -> Any:
            filters, bias, _, _, weights, offset = (p.astype(job.dtype) for p in parameters)
            # The normalisation stays in float32, as in Flax.
            gain, shift = (one[:, None, None] for one in parameters[2:4])
            x = jnp.tanh(_convolve(images, filters) + bias[:, None, None]).astype("float32")
            x = jax.nn.standardize(x, (0, 2, 3), epsilon=job.epsilon) * gain + shift
            x = x.astype(job.dtype).reshape(len(x), -1)
            return scale * jnp.mean(((x @ weights.T + offset).astype("float32") - targets) ** 2)

        def step(parameters: Any, speeds: Any, *batch: Any) -> Any:
            value, gradients = jax.value_and_grad(loss)(parameters, *batch)
            speeds = [job.momentum * s + g / scale for s, g in zip(speeds, gradients)]
            return value, [p - job.rate * s for p, s in zip(parameters, speeds)], speeds

        parameters = [self._put(one, "float32") for one in job.parameters]
        speeds = [self._put(0 * one, "float32") for one in job.parameters]
        batch, losses = (self._put(job.images, job.dtype), self._put(job.targets, "float32")), []
        compiled = jax.jit(step)
        for _ in range(job.steps):
            value, parameters, speeds = compiled(parameters, speeds, *batch)
            losses.append(self._fetch(value) / scale)
        return [np.array(losses), *map(self._fetch, parameters)]

    def attention(
        self,
        operands: Sequence[Array],
        upstream: Array,
        dtype: str,
        mask: Optional[Array],
        back_end: str,
    ) -> List[Array]:
        if not hasattr(jax.nn, "dot_product_attention"):
            raise Skipped("it needs JAX 0.4.31")
        if back_end == "cudnn" and float(self.bench.settings["capability"]) < 8:
            raise Skipped("cuDNN's attention needs compute capability 8.0")
        batch, heads, length, _ = upstream.shape
        allowed = None if mask is None else np.broadcast_to(mask, (batch, heads, length, length))

        def attend(*qkv: Any) -> Any:
            return jax.nn.dot_product_attention(
                *(one.swapaxes(1, 2) for one in qkv),
                mask=allowed,
                is_causal=mask is None,
                implementation=None if back_end == "default" else back_end,
            ).swapaxes(1, 2)

        try:
            return self._gradients(attend, operands, upstream, dtype)
        except (NotImplementedError, RuntimeError) as error:
            # Its own refusals, before anything has run.
            if back_end == "cudnn" and re.match("Unsupported|Require", str(error)):
                raise Skipped(f"this back end does not take it: {error}") from error
            raise

    def rnn(self, operands: Sequence[Array], upstream: Array, cell: str) -> List[Array]:
        """As Flax and its like do it: a scan over the cell."""

        def layer(x: Any, w_input: Any, w_state: Any, b_input: Any, b_state: Any) -> Any:
            def advance(carried: Any, projected: Any) -> Any:
                state, memory = carried
                carried = CELLS[cell](projected, state @ w_state.T + b_state, state, memory)
                return carried, carried[0]

            zeros = jnp.zeros((len(x), w_state.shape[1]))
            projected = x.swapaxes(0, 1) @ w_input.T + b_input
            return jax.lax.scan(advance, (zeros, zeros), projected)[1].swapaxes(0, 1)

        return self._gradients(layer, operands, upstream, "float32")

    def row_products(self, integers: Array) -> Array:
        return self._run(lambda x: x.prod(axis=1), [integers], "int32")

    def compiled(self, operands: Sequence[Array], upstream: Array) -> List[Array]:
        return self._gradients(
            lambda x, w: jax.nn.softmax(jnp.sin(x) * w), operands, upstream, "float32"
        )

    def gather_at_absolute(self, table: Array, rows: Array) -> Array:
        return self._run(lambda table, rows: table[jnp.abs(rows), 0], [table, rows], "int32")

    def rfft(self, rows: Array) -> Array:
        return self._run(jnp.fft.rfft, [rows])

    def linalg(self, routine: str, operands: Sequence[Array]) -> Array:
        options = {"compute_uv": False} if routine == "svd" else {}
        return self._run(lambda *given: getattr(jnp.linalg, routine)(*given, **options), operands)

    def sparse_matmul(self, matrix: Array, dense: Array) -> Array:
        sparse, count = importlib.import_module("jax.experimental.sparse"), int((matrix != 0).sum())
        return self._run(lambda a, b: sparse.CSR.fromdense(a, nse=count) @ b, [matrix, dense])

    def random(self, distribution: str, count: int, seed: int) -> Array:
        return self._fetch(getattr(jax.random, distribution)(jax.random.PRNGKey(seed), (count,)))

    def fp8_matmul(self, left: Array, right: Array) -> Array:
        def multiply(a: Any, b: Any) -> Any:
            return jax.lax.dot(a, b, preferred_element_type="float32")

        return self._run(multiply, [left, right], "float8_e4m3fn")

    def _run(
        self, function: Callable[..., Any], operands: Sequence[Array], dtype: str = "float32"
    ) -> Array:
        return self._fetch(jax.jit(function)(*(self._put(one, dtype) for one in operands)))

    def _gradients(
        self, function: Callable[..., Any], operands: Sequence[Array], upstream: Array, dtype: str
    ) -> List[Array]:
        def both(dy: Any, *given: Any) -> Any:
            output, backward = jax.vjp(function, *given)
            return [output, *backward(dy)]

        found = jax.jit(both)(*(self._put(one, dtype) for one in (upstream, *operands)))
        return list(map(self._fetch, found))

    def _put(self, values: Array, dtype: str) -> Any:
        is_numpy_s = dtype not in ("bfloat16", "float8_e4m3fn")
        stored = pack(values, dtype) if is_numpy_s else values.astype(getattr(jnp, dtype))
        return jax.device_put(stored, jax.devices(self.device)[0])

    def _fetch(self, array: Any) -> Array:
        where = next(iter(array.devices())) if hasattr(array, "devices") else array.device()
        self.require_placement(where.platform != "cpu", where)
        values = np.asarray(array)
        return values.astype("float32") if values.dtype.name == "bfloat16" else values


def _untuned(function: Any, *operands: Any) -> Any:
    try:
        return jax.jit(function).lower(*operands).compile(compiler_options=UNTUNED)
    except Exception:  # noqa: BLE001 - an option may be gone; a real fault comes again without them
        return function


def _convolve(x: Any, w: Any) -> Any:
    strides, groups = (1,) * (x.ndim - 2), x.shape[1] // w.shape[1]
    return jax.lax.conv_general_dilated(x, w, strides, "VALID", feature_group_count=groups)


def _lstm(a: Any, b: Any, state: Any, memory: Any) -> Any:
    i, f, g, o = jnp.split(a + b, 4, axis=1)
    memory = jax.nn.sigmoid(f) * memory + jax.nn.sigmoid(i) * jnp.tanh(g)
    return jax.nn.sigmoid(o) * jnp.tanh(memory), memory


def _gru(a: Any, b: Any, state: Any, memory: Any) -> Any:
    (a_r, a_z, a_n), (b_r, b_z, b_n) = jnp.split(a, 3, axis=1), jnp.split(b, 3, axis=1)
    r, z = jax.nn.sigmoid(a_r + b_r), jax.nn.sigmoid(a_z + b_z)
    return (1 - z) * jnp.tanh(a_n + r * b_n) + z * state, memory


CELLS = {"lstm": _lstm, "gru": _gru}
