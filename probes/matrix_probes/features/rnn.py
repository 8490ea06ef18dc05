"""One layer of LSTM or GRU from a zero state, forward and backward.

The operands are the input (batch × length × width), the weights for the input and for the state,
and a bias for each. Their gates are stacked as cuDNN and PyTorch have them: i, f, g, o or r, z, n.
"""

from typing import Any, Callable, Dict, Iterator, Sequence, Tuple

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cudnn, cudnn_rnn
from matrix_probes.operands import Array, operand
from matrix_probes.protocol import Json
from matrix_probes.reference import check_tensors, exactly
from matrix_probes.steps import Step

ORDER = 50
BATCH, LENGTH, INPUTS, HIDDEN = 8, 12, 32, 64
GATES = {"lstm": 4, "gru": 3}
NAMES = ("input", "input's weights", "state's weights", "input's bias", "state's bias")

# From the gradients of the new state and memory, those of the two projections, the old state (as
# far as it does not go through its projection) and the old memory.
Backward = Callable[[Array, Array], Tuple[Array, Array, Any, Any]]


def libraries(settings: Json) -> Iterator[Step]:
    for cell in GATES if settings["has_cudnn"] else ():
        name, arguments = f"cudnn.{cell} and backward", {"cell": cell, "native": True}
        yield Step(name, "cudnn", recur, [cudnn.CREATE], arguments, loads_code=True)


def defaults(settings: Json) -> Iterator[Step]:
    for cell in GATES:
        yield base.at_defaults(settings, f"{cell} and backward", recur, cell=cell)


def recur(bench: Bench, cell: str, native: bool = False) -> str:
    rows = GATES[cell] * HIDDEN
    shapes = [(BATCH, LENGTH, INPUTS), (rows, INPUTS), (rows, HIDDEN), (rows,), (rows,)]
    x, *weights = (operand(f"{a} {native}", shape, "float32") for a, shape in zip(NAMES, shapes))
    operands = [x, *(one / 8 for one in weights)]
    upstream = operand(f"{cell} upstream", (BATCH, LENGTH, HIDDEN), "float32")
    if native:
        got = cudnn_rnn.gradients(bench, cell, operands, upstream)
    else:
        got = base.method(bench, "rnn")(operands, upstream, cell)
    return check_tensors(got, reference(cell, exactly(*operands), upstream), "tf32", bench.facts)


def reference(cell: str, operands: Sequence[Array], upstream: Array) -> Dict[str, Array]:
    x, w_input, w_state, b_input, b_state = operands
    advance = {"lstm": _lstm, "gru": _gru}[cell]
    memory = np.zeros((len(x), w_state.shape[1]))
    states, backwards = [memory], []
    for t in range(x.shape[1]):
        projections = x[:, t] @ w_input.T + b_input, states[-1] @ w_state.T + b_state
        state, memory, backward = advance(*projections, states[-1], memory)
        states.append(state)
        backwards.append(backward)
    gradients = [np.zeros_like(one) for one in operands]
    d_state = d_memory = np.zeros_like(memory)
    for t in reversed(range(x.shape[1])):
        of_input, of_state, d_state, d_memory = backwards[t](d_state + upstream[:, t], d_memory)
        d_state = d_state + of_state @ w_state
        gradients[0][:, t] = of_input @ w_input
        parts = (of_input.T @ x[:, t], of_state.T @ states[t], of_input.sum(0), of_state.sum(0))
        for total, part in zip(gradients[1:], parts):
            total += part
    named = {f"the gradient of the {name}": one for name, one in zip(NAMES, gradients)}
    return {"the output": np.stack(states[1:], axis=1), **named}


def _lstm(a: Array, b: Array, state: Array, memory: Array) -> Tuple[Array, Array, Backward]:
    i, f, g, o = np.split(a + b, 4, axis=1)
    i, f, g, o = _sigmoid(i), _sigmoid(f), np.tanh(g), _sigmoid(o)
    kept = f * memory + i * g
    shown = np.tanh(kept)

    def backward(d_state: Array, d_kept: Array) -> Tuple[Array, Array, Any, Any]:
        d = d_kept + d_state * o * (1 - shown**2)
        gates = [d * g * i * (1 - i), d * memory * f * (1 - f), d * i * (1 - g**2)]
        both = np.hstack([*gates, d_state * shown * o * (1 - o)])
        return both, both, 0, d * f

    return o * shown, kept, backward


def _gru(a: Array, b: Array, state: Array, memory: Array) -> Tuple[Array, Array, Backward]:
    (a_r, a_z, a_n), (b_r, b_z, b_n) = np.split(a, 3, axis=1), np.split(b, 3, axis=1)
    r, z = _sigmoid(a_r + b_r), _sigmoid(a_z + b_z)
    n = np.tanh(a_n + r * b_n)

    def backward(d_state: Array, _: Array) -> Tuple[Array, Array, Any, Any]:
        d_n = d_state * (1 - z) * (1 - n**2)
        gates = [d_n * b_n * r * (1 - r), d_state * (state - n) * z * (1 - z)]
        return np.hstack([*gates, d_n]), np.hstack([*gates, d_n * r]), d_state * z, 0

    return (1 - z) * n + z * state, memory, backward


def _sigmoid(values: Array) -> Array:
    return 1 / (1 + np.exp(-values))
