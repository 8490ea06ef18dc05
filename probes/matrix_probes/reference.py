"""Checks a whole output against a float64 reference, in pieces small enough to stay in cache."""

import math
from typing import Iterator, Optional, Tuple

import numpy as np

from matrix_probes.operands import Array
from matrix_probes.protocol import Failed, Json, Wrong

EPSILON = {"float64": 2.0**-52, "float32": 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}
# Winograd and FFT convolutions round more than a plain sum does.
CONVOLUTION_SLACK = {"float32": 32, "float16": 8}
CHUNK_ELEMENTS = 1 << 18


def tolerance(dtype: str, k: int) -> float:
    """The largest absolute error allowed in a sum of `k` products of operands.

    One term is for summing, in float32 or better; the other is for rounding the result, whose
    size grows as the root of `k`. TF32 arithmetic does not meet the float32 figure.
    """
    summing = min(EPSILON[dtype], EPSILON["float32"])
    return 4 * (k * summing + math.sqrt(k) * EPSILON[dtype])


def check_product(
    left: Array, right: Array, got: Array, dtype: str, facts: Json, slack: float = 1
) -> str:
    """Raises Wrong unless `got` is `left @ right`. All three have a leading batch dimension."""
    shape = (*left.shape[:2], right.shape[2])
    if got.shape != shape:
        raise Wrong(f"the result has shape {got.shape}, not {shape}")
    allowed = slack * tolerance(dtype, left.shape[2])
    worst, wrong = 0.0, 0
    first: Optional[Tuple[int, int, int]] = None
    for batch, row, error in _errors(left, right, got):
        largest = float(error.max())
        # Written so that NaN counts as wrong.
        if largest <= allowed:
            worst = max(worst, largest)
            continue
        bad = ~(error <= allowed)
        wrong += int(bad.sum())
        if first is None:
            at = np.unravel_index(int(bad.argmax()), bad.shape)
            first = (batch + int(at[0]), row + int(at[1]), int(at[2]))
    facts["tolerance"] = allowed
    if first is None:
        facts["error"] = worst
        return f"largest error {worst:.1e}, allowed {allowed:.1e}"

    batch, row, column = first
    expected = math.fsum(left[batch, row].astype(float) * right[batch, :, column].astype(float))
    found = float(got[first])
    if abs(found - expected) <= allowed / 2:
        raise Failed("the reference is unusable: NumPy's own float64 product is wrong on this CPU")
    raise Wrong(
        f"{wrong} of {got.size} elements are wrong; "
        f"{list(first)} is {found:.7g} and should be {expected:.7g}"
    )


def _errors(left: Array, right: Array, got: Array) -> Iterator[Tuple[int, int, Array]]:
    batches, rows, columns = got.shape
    batch_step = max(1, CHUNK_ELEMENTS // (rows * columns))
    row_step = max(1, CHUNK_ELEMENTS // columns)
    for batch in range(0, batches, batch_step):
        some = slice(batch, batch + batch_step)
        right_exact = right[some].astype(np.float64)
        for row in range(0, rows, row_step):
            part = (some, slice(row, row + row_step))
            error = np.matmul(left[part].astype(np.float64), right_exact)
            with np.errstate(invalid="ignore", over="ignore"):
                error -= got[part]
            yield batch, row, np.abs(error, out=error)


def check_convolution(images: Array, filters: Array, got: Array, dtype: str, facts: Json) -> str:
    """Raises Wrong unless `got` is the unpadded cross-correlation, with everything in NCHW."""
    count, _, height, width = images.shape
    outputs, _, side, _ = filters.shape
    rows, columns = height - side + 1, width - side + 1
    if got.shape != (count, outputs, rows, columns):
        raise Wrong(f"the result has shape {got.shape}, not {(count, outputs, rows, columns)}")
    shifted = [images[:, :, y : y + rows, x : x + columns] for y, x in np.ndindex(side, side)]
    patches = np.stack(shifted, axis=2).reshape(count, -1, rows * columns)
    weights = np.repeat(filters.reshape(1, outputs, -1), count, axis=0)
    flat = got.reshape(count, outputs, -1)
    return check_product(weights, patches, flat, dtype, facts, CONVOLUTION_SLACK[dtype])
