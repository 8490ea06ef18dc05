"""TensorFlow: 2.x eagerly, and 1.x through graph sessions.

At full precision soft placement is off, or `tf.device` would be no more than a wish. At the
defaults it is on, as Keras needs it, and where each result lies is checked instead.
"""

from typing import TYPE_CHECKING, Any, Callable, List, Optional, Sequence

import numpy as np
import tensorflow as tf

from matrix_probes.bench import Bench
from matrix_probes.frameworks import keras
from matrix_probes.frameworks.base import Framework
from matrix_probes.operands import Array
from matrix_probes.protocol import OnCpu, Skipped

if TYPE_CHECKING:
    from matrix_probes.features.training import Training

Function = Callable[..., Any]


class Adapter(Framework):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.version = str(tf.__version__)
        self.release = tuple(int(part) for part in self.version.split(".")[:2])
        if self.full_precision and self.release >= (2, 0):
            tf.config.set_soft_device_placement(False)
        if self.full_precision and self.release >= (2, 4):
            tf.config.experimental.enable_tensor_float_32_execution(False)

    def gpu(self) -> str:
        if self.release >= (2, 0):
            names = [gpu.name for gpu in tf.config.experimental.list_logical_devices("GPU")]
        else:
            # A session first: the one that opens the GPU decides how its memory is taken.
            with _session():
                names = [name for name in [tf.test.gpu_device_name()] if name]
        if not names:
            raise OnCpu("TensorFlow registered no GPU")
        return str(names[0])

    def matmul(self, left: Array, right: Array, dtype: str) -> Array:
        if dtype == "float16" and left.ndim == 3:
            self._since(1, 9)
        return self._run(tf.matmul, [left, right], dtype)

    def linear(self, operands: Sequence[Array], upstream: Array, dtype: str) -> List[Array]:
        def layer(x: Any, w: Any, bias: Any) -> Any:
            return tf.nn.bias_add(tf.matmul(x, w, transpose_b=True), bias)

        return self._gradients(layer, operands, upstream, dtype)

    def convolution(self, images: Array, filters: Array, dtype: str) -> Array:
        operands = [_channels_last(images), filters.transpose(2, 3, 1, 0)]
        return _channels_first(self._run(_convolve, operands, dtype))

    def convolution_gradients(
        self, operands: Sequence[Array], upstream: Array, dtype: str
    ) -> List[Array]:
        images, filters = operands
        # A depthwise filter has its channels and its multiplier the other way round.
        order = (*range(2, filters.ndim), *((0, 1) if filters.shape[1] == 1 else (1, 0)))
        given = [_channels_last(images), filters.transpose(order)]
        y, dx, dw = self._gradients(_convolve, given, _channels_last(upstream), dtype)
        return [_channels_first(y), _channels_first(dx), dw.transpose(np.argsort(order))]

    def train(self, job: "Training") -> List[Array]:
        self._since(*{"float32": (1, 13), "float16": (2, 4), "bfloat16": (2, 13)}[job.dtype])
        self._reset_keras()
        return keras.train(job, self._check)

    def attention(
        self,
        operands: Sequence[Array],
        upstream: Array,
        dtype: str,
        mask: Optional[Array],
        back_end: str,
    ) -> List[Array]:
        """TensorFlow has no fused kernel. These are the operations of Keras's layer."""
        self._since(1, 13)
        allowed = np.tri(upstream.shape[2], dtype=bool) if mask is None else mask

        def attend(q: Any, k: Any, v: Any, barrier: Any) -> Any:
            scores = tf.matmul(q * upstream.shape[3] ** -0.5, k, transpose_b=True)
            return tf.matmul(tf.nn.softmax(scores + barrier), v)

        return self._gradients(attend, [*operands, np.where(allowed, 0, -3e4)], upstream, dtype)[:4]

    def rnn(self, operands: Sequence[Array], upstream: Array, cell: str) -> List[Array]:
        self._since(1, 13)
        self._reset_keras()
        return keras.recur(operands, upstream, cell, self._check)

    def compiled(self, operands: Sequence[Array], upstream: Array) -> List[Array]:
        function = self._xla(lambda x, w: tf.nn.softmax(tf.sin(x) * w))
        return self._gradients(function, operands, upstream, "float32")

    def gather_at_absolute(self, table: Array, rows: Array) -> Array:
        # As floats, since TensorFlow keeps int32 tensors on the host.
        def gather(table: Any, rows: Any) -> Any:
            return tf.gather(table, tf.abs(tf.cast(rows, "int32")))[:, 0]

        return self._run(self._xla(gather), [table, rows])

    def rfft(self, rows: Array) -> Array:
        self._since(1, 13)
        return self._run(tf.signal.rfft, [rows])

    def linalg(self, routine: str, operands: Sequence[Array]) -> Array:
        self._since(1, 13)
        options = {"compute_uv": False} if routine == "svd" else {}
        return self._run(lambda *given: getattr(tf.linalg, routine)(*given, **options), operands)

    def sparse_matmul(self, matrix: Array, dense: Array) -> Array:
        self._since(1, 13)

        def multiply(values: Any, dense: Any) -> Any:
            sparse = tf.SparseTensor(np.argwhere(matrix), values, matrix.shape)
            return tf.sparse.sparse_dense_matmul(sparse, dense)

        return self._run(multiply, [matrix[matrix != 0], dense])

    def random(self, distribution: str, count: int, seed: int) -> Array:
        self._since(1, 13)
        sample = getattr(tf.random, f"stateless_{distribution}")
        return self._run(lambda: sample([count], [seed, 0]), [])

    def _since(self, major: int, minor: int) -> None:
        if self.release < (major, minor):
            raise Skipped(f"it needs TensorFlow {major}.{minor}")

    def _xla(self, function: Function) -> Any:
        self._since(2, 5)
        return tf.function(function, jit_compile=True, autograph=False)

    def _reset_keras(self) -> None:
        """In 1.x it has a session of its own, which would take all the memory."""
        tf.keras.backend.clear_session()
        if self.release < (2, 0):
            tf.keras.backend.set_session(_session(soft=True))

    def _check(self, tensor: Any) -> None:
        # A graph does not say where its work ran.
        if self.release >= (2, 0):
            self.require_placement("GPU" in tensor.device, tensor.device)

    def _run(self, function: Function, operands: Sequence[Array], dtype: str = "float32") -> Array:
        return self._compute(lambda *given: [function(*given)], operands, dtype)[0]

    def _gradients(
        self, function: Function, operands: Sequence[Array], upstream: Array, dtype: str
    ) -> List[Array]:
        def both(dy: Any, *given: Any) -> List[Any]:
            if self.release < (2, 0):
                output = function(*given)
                return [output, *tf.gradients(output, list(given), dy)]
            with tf.GradientTape() as tape:
                tape.watch(given)
                output = function(*given)
            return [output, *tape.gradient(output, given, dy)]

        return self._compute(both, [upstream, *operands], dtype)

    def _compute(self, function: Function, operands: Sequence[Array], dtype: str) -> List[Array]:
        if dtype == "bfloat16":
            self._since(2, 12 if self.full_precision else 13)
        kind = tf.as_dtype(dtype)
        values = [operand.astype(kind.as_numpy_dtype) for operand in operands]
        if self.release >= (2, 0):
            with tf.device(f"/{self.device}:0"):
                tensors = function(*map(tf.constant, values))
            for tensor in tensors:
                self._check(tensor)
            results = [tensor.numpy() for tensor in tensors]
        else:
            with tf.Graph().as_default():
                # Placeholders, because constants would be folded on the CPU.
                inputs = [_v1().placeholder(kind, value.shape) for value in values]
                with tf.device(f"/{self.device}:0"):
                    tensors = function(*inputs)
                with _session(soft=not self.full_precision) as session:
                    results = session.run(tensors, dict(zip(inputs, values)))
        return [one.astype("float32") if one.itemsize == 2 else one for one in results]


def _convolve(x: Any, w: Any) -> Any:
    strides = [1] * len(x.shape)
    if len(strides) == 5:
        return tf.nn.conv3d(x, w, strides, "VALID")
    return (tf.nn.depthwise_conv2d if w.shape[3] == 1 else tf.nn.conv2d)(x, w, strides, "VALID")


def _channels_last(values: Array) -> Array:
    """The only layout that the CPU kernels take, and the one that users have."""
    return np.moveaxis(values, 1, -1)


def _channels_first(values: Array) -> Array:
    return np.moveaxis(values, -1, 1)


def _v1() -> Any:
    return getattr(tf.compat, "v1", tf)


def _session(soft: bool = False) -> Any:
    config = _v1().ConfigProto(allow_soft_placement=soft)
    config.gpu_options.allow_growth = True
    return _v1().Session(config=config)
