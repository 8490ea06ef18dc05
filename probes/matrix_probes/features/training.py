"""A few steps of SGD with momentum on a small network, and on one batch.

The network is a convolution with a bias, tanh, batch normalisation and a dense layer, under a mean
squared error. It has no ReLU, at whose corner the least rounding would change a gradient whole.
"""

from typing import Dict, Iterator, List, NamedTuple, Tuple

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.features import convolution
from matrix_probes.frameworks import base
from matrix_probes.native.runtime import require_type
from matrix_probes.operands import Array, operand
from matrix_probes.protocol import Json
from matrix_probes.reference import at_defaults, check_tensors, exactly
from matrix_probes.steps import Step

ORDER = 30
# The images are small because TensorFlow 2.21 takes a minute to compile a wider dense layer.
BATCH, CHANNELS, SIDE, FILTERS, OUTPUTS = 16, 8, 4, 16, 8
# The shape of each, and its size at the start.
PARAMETERS = {
    "filters": ((FILTERS, CHANNELS, 3, 3), 2**-3),
    "convolution's bias": ((FILTERS,), 2**-2),
    "normalisation's scale": ((FILTERS,), 1),
    "normalisation's shift": ((FILTERS,), 2**-2),
    "dense weights": ((OUTPUTS, FILTERS * (SIDE - 2) ** 2), 2**-3),
    "dense bias": ((OUTPUTS,), 2**-2),
}


class Training(NamedTuple):
    """What an adapter's `train` takes. It gives the losses, and then the trained parameters."""

    images: Array
    targets: Array
    parameters: List[Array]
    # Unless it is float32, the parameters stay in float32 and the precision is mixed.
    dtype: str
    steps: int = 3
    rate: float = 0.01
    momentum: float = 0.9
    epsilon: float = 1e-3
    # For float16. Low enough that no step overflows and is skipped.
    loss_scale: float = 128.0


def defaults(settings: Json) -> Iterator[Step]:
    for dtype in ("float32", "float16", "bfloat16"):
        title = f"training {'' if dtype == 'float32' else 'mixed '}{dtype}"
        yield base.at_defaults(settings, title, train, dtype=dtype)


def train(bench: Bench, dtype: str) -> str:
    require_type(bench, dtype)
    job = Training(
        images=operand("training images", (BATCH, CHANNELS, SIDE, SIDE), dtype),
        targets=operand("training targets", (BATCH, OUTPUTS), dtype),
        parameters=[size * operand(a, shape, dtype) for a, (shape, size) in PARAMETERS.items()],
        dtype=dtype,
    )
    losses, *trained = base.method(bench, "train")(job)
    # The changes, since the parameters themselves would look right with no training at all.
    changes = [after - before for after, before in zip(trained, exactly(*job.parameters))]
    return check_tensors([losses, *changes], reference(job), at_defaults(dtype), bench.facts)


def reference(job: Training) -> Dict[str, Array]:
    speeds = changes = [np.zeros(one.shape) for one in job.parameters]
    losses = []
    for _ in range(job.steps):
        loss, gradients = loss_and_gradients(job, [a + b for a, b in zip(job.parameters, changes)])
        speeds = [job.momentum * speed + gradient for speed, gradient in zip(speeds, gradients)]
        changes = [change - job.rate * speed for change, speed in zip(changes, speeds)]
        losses.append(loss)
    named = {f"the change in the {name}": change for name, change in zip(PARAMETERS, changes)}
    return {"the losses": np.array(losses), **named}


def loss_and_gradients(job: Training, parameters: List[Array]) -> Tuple[float, List[Array]]:
    filters, bias, scale, shift, weights, offset = parameters
    images, over = job.images.astype("float64"), (0, 2, 3)
    bias, scale, shift = (one[:, None, None] for one in (bias, scale, shift))

    def mean(values: Array) -> Array:
        return values.mean(axis=over, keepdims=True)

    active = np.tanh(convolution.forward(images, filters) + bias)
    deviation = np.sqrt(active.var(axis=over, keepdims=True) + job.epsilon)
    normal = (active - mean(active)) / deviation
    flat = (normal * scale + shift).reshape(len(images), -1)
    miss = flat @ weights.T + offset - job.targets

    d_output = 2 * miss / miss.size
    d_flat = (d_output @ weights).reshape(active.shape)
    d_active = (d_flat - mean(d_flat) - normal * mean(d_flat * normal)) * scale / deviation
    d_sum = d_active * (1 - active**2)
    _, d_filters = convolution.backward(images, filters, d_sum).values()
    by_channel = [one.sum(axis=over) for one in (d_sum, d_flat * normal, d_flat)]
    return float((miss**2).mean()), [d_filters, *by_channel, d_output.T @ flat, d_output.sum(0)]
