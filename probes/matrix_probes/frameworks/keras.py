"""The part of TensorFlow's adapter that goes through Keras, from that of 1.13 to Keras 3."""

from typing import TYPE_CHECKING, Any, Callable, List, Sequence

import numpy as np
import tensorflow as tf

from matrix_probes.operands import Array

if TYPE_CHECKING:
    from matrix_probes.features.training import Training

# Raises unless the tensor lies where it should.
Check = Callable[[Any], None]


def train(job: "Training", check: Check) -> List[Array]:
    filters, bias, scale, shift, weights, offset = job.parameters
    images, layers = np.moveaxis(job.images, 1, -1), tf.keras.layers
    policy = {} if job.dtype == "float32" else {"dtype": f"mixed_{job.dtype}"}
    model = tf.keras.Sequential(
        [
            layers.InputLayer(images.shape[1:]),
            layers.Conv2D(len(filters), 3, activation="tanh", **policy),
            layers.BatchNormalization(epsilon=job.epsilon, **policy),
            layers.Permute((3, 1, 2), **policy),
            layers.Flatten(**policy),
            layers.Dense(len(weights), **policy),
            layers.Activation("linear", dtype="float32"),
        ]
    )
    # The normalisation's running mean and variance lie between the others.
    running = model.get_weights()[4:6]
    model.set_weights(
        [filters.transpose(2, 3, 1, 0), bias, scale, shift, *running, weights.T, offset]
    )
    optimizer = tf.keras.optimizers.SGD(job.rate, job.momentum)
    if job.dtype == "float16":
        optimizer = tf.keras.mixed_precision.LossScaleOptimizer(
            optimizer, initial_scale=job.loss_scale
        )
    model.compile(optimizer, "mse")
    fitted = model.fit(images, job.targets, len(images), job.steps, verbose=0, shuffle=False)
    # A variable lives where its optimizer's work is done.
    check(tf.convert_to_tensor(model.weights[0]))
    filters, bias, scale, shift, _, _, weights, offset = model.get_weights()
    losses = np.array(fitted.history["loss"])
    return [losses, filters.transpose(3, 2, 0, 1), bias, scale, shift, weights.T, offset]


def recur(operands: Sequence[Array], upstream: Array, cell: str, check: Check) -> List[Array]:
    """With the settings under which Keras 2.0 and later choose cuDNN."""
    x, *weights = operands
    hidden, is_gru = upstream.shape[2], cell == "gru"
    options = {"reset_after": True} if is_gru else {}
    layer = getattr(tf.keras.layers, cell.upper())(
        hidden, return_sequences=True, recurrent_activation="sigmoid", **options
    )
    layer.build(tf.TensorShape(x.shape))
    # Keras's GRU has its first two gates the other way round, and its LSTM has one bias.
    gates = np.arange(len(weights[0])).reshape(-1, hidden)
    order = (gates[[1, 0, 2]] if is_gru else gates).ravel()
    w_input, w_state, *biases = (one[order] for one in weights)
    layer.set_weights([w_input.T, w_state.T, np.stack(biases) if is_gru else sum(biases)])
    given, dy = tf.constant(x), tf.constant(upstream)
    if tf.executing_eagerly():
        with tf.GradientTape() as tape:
            tape.watch(given)
            output = layer(given)
        check(output)
        tensors = [output, *tape.gradient(output, [given, *layer.trainable_weights], dy)]
        found = [np.asarray(tensor) for tensor in tensors]
    else:
        output = layer(given)
        tensors = [output, *tf.gradients(output, [given, *layer.trainable_weights], dy)]
        found = tf.keras.backend.batch_get_value(tensors)
    y, dx, d_input, d_state, d_bias = found
    d_weights = [d_input.T, d_state.T, *(d_bias if is_gru else (d_bias, d_bias))]
    return [y, dx, *(one[order] for one in d_weights)]
