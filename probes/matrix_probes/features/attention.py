"""Attention, forward and backward. Operands are batch × heads × length × width."""

from typing import Any, Callable, Dict, Iterator, List, Optional

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native.runtime import require_type
from matrix_probes.operands import Array, operand, pack, unpack
from matrix_probes.protocol import Json, Reproduced, Wrong
from matrix_probes.reference import at_defaults, check_tensors, exactly
from matrix_probes.steps import Step

ORDER = 40
SHAPE = (2, 2, 256, 64)
# Beside the one that the framework chooses by itself.
BACK_ENDS = {"torch": ["flash", "efficient", "cudnn", "math"], "jax": ["cudnn"]}
# The back end through which each framework's users reach cuDNN's.
TO_CUDNN = {"torch": "default", "jax": "cudnn"}
CONTROL_LENGTH, TRIGGER_LENGTH = 640, 704


def defaults(settings: Json) -> Iterator[Step]:
    framework = settings["framework"]
    cases = [("default", "causal", "bfloat16")]
    for back_end in ["default", *BACK_ENDS.get(framework, ())]:
        cases += [(back_end, "causal", "float16"), (back_end, "masked", "float16")]
    for back_end, kind, dtype in cases:
        title = f"attention {back_end} {kind} {dtype}"
        yield base.at_defaults(settings, title, attend, back_end=back_end, kind=kind, dtype=dtype)
    control: List[Step] = []
    for length in (CONTROL_LENGTH, TRIGGER_LENGTH) if framework in TO_CUDNN else ():
        title, back_end = f"attention with low scores, length {length}", TO_CUDNN[framework]
        step = base.at_defaults(
            settings, title, low_scores, control, back_end=back_end, length=length
        )
        control = [step]
        yield step


def attend(bench: Bench, back_end: str, kind: str, dtype: str) -> str:
    require_type(bench, dtype)
    *operands, upstream = (operand(f"{x} {back_end} {kind}", SHAPE, dtype) for x in "qkvd")
    # Or every key would get nearly the same weight.
    operands[0] *= 2
    mask = None
    if kind == "masked":
        mask = (operand("mask", (SHAPE[2],) * 2, "float32") > 0) | np.eye(SHAPE[2], dtype=bool)
    got = base.method(bench, "attention")(operands, upstream, dtype, mask, back_end)
    q, k, v, dy = exactly(*operands, upstream)
    return check_tensors(got, reference(q, k, v, dy, mask), at_defaults(dtype), bench.facts)


def causal_by_length(
    bench: Bench, gradients: Callable[..., Any], function: Callable[..., Any]
) -> str:
    """For a package's function, whose operands have their length before their heads."""
    tensors = [operand(f"{x} of a package", SHAPE, "float16") for x in "qkvd"]
    *operands, upstream = (one.swapaxes(1, 2).copy() for one in tensors)
    got = [one.swapaxes(1, 2) for one in gradients(function, operands, upstream, "float16")]
    q, k, v, dy = exactly(*tensors)
    return check_tensors(got, reference(q, k, v, dy, None), "float16", bench.facts)


def low_scores(bench: Bench, back_end: str, length: int) -> str:
    """Every score is near -120, so that a key which only pads the last tile would weigh e^120."""
    require_type(bench, "bfloat16")
    random = np.random.RandomState(length)
    q, k, v, upstream = (
        unpack(pack(random.normal(0, size, (1, 1, length, 64)).astype("f"), "bfloat16"), "bfloat16")
        for size in (0.1, 0.1, 1, 1)
    )
    q[..., 0], k[..., 0] = 1, -960
    mask = np.tri(length, dtype=bool)
    got = base.method(bench, "attention")([q, k, v], upstream, "bfloat16", mask, back_end)
    output, dq, dk, dv = got
    q, k, v, upstream = exactly(q, k, v, upstream)
    expected = reference(q, k, v, upstream, mask)
    # It is a difference of terms 960 times its own size, so all that can be asked is a number.
    del expected["q's gradient"]
    checked = check_tensors([output, dk, dv], expected, "bfloat16", bench.facts)
    lost = int((~np.isfinite(dq)).sum())
    if lost:
        detail = f"{lost} of {dq.size} elements of q's gradient are not finite"
        raise Reproduced("attention-nan-gradient", detail) if length % 128 else Wrong(detail)
    return checked


def reference(q: Array, k: Array, v: Array, dy: Array, mask: Optional[Array]) -> Dict[str, Array]:
    """A query attends to a key where `mask` is true. With none, attention is causal."""
    scale, allowed = q.shape[-1] ** -0.5, np.tri(q.shape[2], dtype=bool) if mask is None else mask
    scores = np.where(allowed, q @ k.swapaxes(2, 3) * scale, -np.inf)
    weights = np.exp(scores - scores.max(axis=3, keepdims=True))
    weights /= weights.sum(axis=3, keepdims=True)
    output = weights @ v
    d_scores = weights * (dy @ v.swapaxes(2, 3) - (dy * output).sum(axis=3, keepdims=True)) * scale
    return {
        "the output": output,
        "q's gradient": d_scores @ k,
        "k's gradient": d_scores.swapaxes(2, 3) @ q,
        "v's gradient": weights.swapaxes(2, 3) @ dy,
    }
