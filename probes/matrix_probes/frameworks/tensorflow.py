"""TensorFlow: 2.x eagerly, and 1.x through graph sessions.

Soft placement is off in both, or `tf.device` would be no more than a wish.
"""

from typing import Any, Callable, Sequence

import tensorflow as tf

from matrix_probes.bench import Bench
from matrix_probes.frameworks.base import Framework, require_placement
from matrix_probes.operands import Array
from matrix_probes.protocol import OnCpu, Skipped


class Adapter(Framework):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.version = str(tf.__version__)
        self.release = tuple(int(part) for part in self.version.split(".")[:2])
        if self.release >= (2, 0):
            tf.config.set_soft_device_placement(False)
        if self.release >= (2, 4):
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

    def matmul(self, left: Array, right: Array, dtype: str, device: str) -> Array:
        if dtype == "bfloat16" and self.release < (2, 12):
            raise Skipped("TensorFlow before 2.12 has no bfloat16 matmul on the GPU")
        if dtype == "float16" and left.ndim == 3 and self.release < (1, 9):
            raise Skipped("TensorFlow before 1.9 has no batched float16 matmul")
        return self._compute(tf.matmul, [left, right], dtype, device)

    def convolution(self, images: Array, filters: Array, dtype: str, device: str) -> Array:
        def convolve(x: Any, w: Any) -> Any:
            return tf.nn.conv2d(x, w, [1, 1, 1, 1], "VALID")

        # NHWC is the only layout that the CPU kernels take.
        operands = [images.transpose(0, 2, 3, 1), filters.transpose(2, 3, 1, 0)]
        return self._compute(convolve, operands, dtype, device).transpose(0, 3, 1, 2)

    def _compute(
        self, operation: Callable[..., Any], operands: Sequence[Array], dtype: str, device: str
    ) -> Array:
        kind = tf.as_dtype(dtype)
        values = [operand.astype(kind.as_numpy_dtype) for operand in operands]
        if self.release >= (2, 0):
            with tf.device(f"/{device}:0"):
                tensor = operation(*map(tf.constant, values))
            require_placement(device, "GPU" in tensor.device, tensor.device)
            result = tensor.numpy()
        else:
            with tf.Graph().as_default():
                # Placeholders, because constants would be folded on the CPU.
                inputs = [_v1().placeholder(kind, value.shape) for value in values]
                with tf.device(f"/{device}:0"):
                    tensor = operation(*inputs)
                with _session() as session:
                    result = session.run(tensor, dict(zip(inputs, values)))
        return result.astype("float32") if result.itemsize == 2 else result


def _v1() -> Any:
    return getattr(tf.compat, "v1", tf)


def _session() -> Any:
    config = _v1().ConfigProto(allow_soft_placement=False)
    config.gpu_options.allow_growth = True
    return _v1().Session(config=config)
