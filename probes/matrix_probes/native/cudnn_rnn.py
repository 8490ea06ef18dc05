"""cuDNN's recurrent layers, which live in a sub-library of their own."""

import ctypes
from typing import Any, List, Sequence

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.native.cudnn import Cudnn, handle
from matrix_probes.native.library import array
from matrix_probes.native.runtime import memory
from matrix_probes.operands import Array

CELLS = {"lstm": 2, "gru": 3}
TWO_BIASES, PADDED, BATCH_MAJOR, TRAINING = 2, 1, 2, 1


def gradients(bench: Bench, cell: str, operands: Sequence[Array], upstream: Array) -> List[Array]:
    """As `features/rnn.py` has them, in float32."""
    cudnn, context = bench.get(Cudnn), bench.get(handle)
    cudnn.require("cudnnSetRNNDescriptor_v8")
    x, *weights = operands
    (batch, length, inputs), hidden = x.shape, upstream.shape[2]
    layer = cudnn.create("cudnnCreateRNNDescriptor")
    # The zeros: the standard algorithm, one direction, float32, default math, and no dropout.
    settings = (0, CELLS[cell], TWO_BIASES, 0, 0, 0, 0, 0, inputs, hidden, hidden, 1, None, PADDED)
    cudnn.call("cudnnSetRNNDescriptor_v8", layer, *settings)
    xs, ys = (
        cudnn.descriptor(
            "RNNData", "", 0, BATCH_MAJOR, length, batch, width, array(*[length] * batch), None
        )
        for width in (inputs, hidden)
    )
    # The first and last states are left out.
    state = (cudnn.tensor((1, batch, hidden), "float32"), None, None)
    sizes = [ctypes.c_size_t(), ctypes.c_size_t()]
    cudnn.call("cudnnGetRNNTempSpaceSizes", context, layer, TRAINING, xs, *map(ctypes.byref, sizes))
    size = cudnn.size("cudnnGetRNNWeightSpaceSize", context, layer)
    with memory(bench) as gpu:
        packed = np.zeros(size.value // 4, "float32")
        sums = gpu.upload(packed, "float32")
        places = _places(cudnn, (context, layer, 0, size, sums), weights, hidden)
        for place, values in zip(places, weights):
            packed[place] = values
        w, lengths = gpu.upload(packed, "float32"), gpu.upload(np.full(batch, length), "int32")
        spaces = [part for one in sizes for part in (one, gpu.allocate(one.value))]
        given, dy = gpu.upload(x, "float32"), gpu.upload(upstream, "float32")
        y, dx = gpu.output(upstream.shape, "float32"), gpu.output(x.shape, "float32")
        cudnn.call(
            "cudnnRNNForward",
            *(
                context,
                layer,
                TRAINING,
                lengths,
                xs,
                given,
                ys,
                y,
                *state,
                *state,
                size,
                w,
                *spaces,
            ),
        )
        cudnn.call(
            "cudnnRNNBackwardData_v8",
            *(context, layer, lengths, ys, y, dy, xs, dx),
            *(*state, None, *state, None, size, w, *spaces),
        )
        cudnn.call(
            "cudnnRNNBackwardWeights_v8",
            *(context, layer, 0, lengths, xs, given, *state[:2], ys, y, size, sums, *spaces),
        )
        summed = gpu.download(sums, packed.shape, "float32")
        found = [gpu.download(y, upstream.shape, "float32"), gpu.download(dx, x.shape, "float32")]
    return found + [summed[place] for place in places]


def _places(cudnn: Cudnn, space: Sequence[Any], weights: Sequence[Array], hidden: int) -> Array:
    """For each of the weights, the indexes of its elements in cuDNN's one buffer."""
    gates = len(weights[0]) // hidden
    starts = []
    for index in range(2 * gates):
        matrix, bias = ctypes.c_void_p(), ctypes.c_void_p()
        a, b = (cudnn.create("cudnnCreateTensorDescriptor") for _ in range(2))
        found = (a, ctypes.byref(matrix), b, ctypes.byref(bias))
        cudnn.call("cudnnGetRNNWeightParams", *space, index, *found)
        starts.append([((one.value or 0) - space[-1].value) // 4 for one in (matrix, bias)])
    # The input's matrices, the state's, and then the biases of each.
    firsts = np.array(starts).T.reshape(4, gates, 1)
    return [
        (first + np.arange(values.size // gates)).reshape(values.shape)
        for first, values in zip(firsts, weights)
    ]
