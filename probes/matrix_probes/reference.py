"""Checks a whole output against a float64 reference, in pieces small enough to stay in cache."""

import itertools
import math
from typing import Iterator, Mapping, NamedTuple, Sequence, Tuple

import numpy as np

from matrix_probes import threads
from matrix_probes.operands import Array
from matrix_probes.protocol import Failed, Json, Wrong

EPSILON = {"float64": 2.0**-52, "float32": 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}
EPSILON["tf32"] = EPSILON["float16"]
# For operations of several steps, as a share of a tensor's largest element. See docs/probes.md.
RELATIVE = {"exact": 0.0, "float32": 1e-4, "tf32": 2**-5, "float16": 2**-5, "bfloat16": 2**-3}
TILE_SIDE = 512
OPERAND_ELEMENTS = 1 << 20


class Tile(NamedTuple):
    worst: float
    wrong: int
    # The index of the first wrong element.
    first: Tuple[int, ...]


def tolerance(dtype: str, k: int) -> float:
    """The largest absolute error allowed in a sum of `k` products of operands.

    One term is for summing, in float32 or better; the other is for rounding the result, whose
    size grows as the root of `k`. TF32 arithmetic does not meet the float32 figure.
    """
    summing = min(EPSILON[dtype], EPSILON["float32"])
    return 4 * (k * summing + math.sqrt(k) * EPSILON[dtype])


def check_matmul(
    left: Array, right: Array, got: Array, dtype: str, facts: Json, slack: float = 1
) -> str:
    """Raises Wrong unless `got` is `left @ right`. All three have a leading batch dimension."""
    shape = (*left.shape[:2], right.shape[2])
    if got.shape != shape:
        raise Wrong(f"the result has shape {got.shape}, not {shape}")
    allowed = slack * tolerance(dtype, left.shape[2])
    tiles = threads.each(lambda tile: _compare(left, right, got, tile, allowed), _tiles(got, left))
    facts["tolerance"] = allowed
    wrong = sum(tile.wrong for tile in tiles)
    if not wrong:
        facts["error"] = worst = max(tile.worst for tile in tiles)
        return f"largest error {worst:.1e}, allowed {allowed:.1e}"

    first = min(tile.first for tile in tiles if tile.wrong)
    batch, row, column = first
    expected = math.fsum(left[batch, row].astype(float) * right[batch, :, column].astype(float))
    found = float(got[first])
    if abs(found - expected) <= allowed / 2:
        raise Failed(
            "the reference is unusable: NumPy's own float64 matmul is wrong on this CPU",
            "bad-reference",
        )
    raise Wrong(
        f"{wrong} of {got.size} elements are wrong; "
        f"{list(first)} is {found:.7g} and should be {expected:.7g}"
    )


def at_defaults(dtype: str) -> str:
    """The least precision that a library may use for `dtype` unless it is told otherwise."""
    return "tf32" if dtype == "float32" else dtype


def check_tensors(
    got: Sequence[Array], expected: Mapping[str, Array], precision: str, facts: Json
) -> str:
    """Raises Wrong unless each of `got` is close to its reference, which `expected` names."""
    if len(got) != len(expected):
        raise Wrong(f"there are {len(got)} results, not {len(expected)}")
    facts["tolerance"] = allowed = RELATIVE[precision]
    pairs = zip(map(np.asarray, got), expected.items())
    facts["error"] = worst = max(_error(name, one, right, allowed) for one, (name, right) in pairs)
    return f"largest relative error {worst:.1e}, allowed {allowed:.1e}" if allowed else "exact"


def _error(name: str, got: Array, expected: Array, allowed: float) -> float:
    if got.shape != expected.shape:
        raise Wrong(f"{name} has shape {got.shape}, not {expected.shape}")
    with np.errstate(invalid="ignore", over="ignore"):
        error = np.abs(got - expected) / np.abs(expected).max()
        bad = ~(error <= allowed)
    if not bad.any():
        return float(error.max())
    at = np.unravel_index(int(bad.argmax()), bad.shape)
    raise Wrong(
        f"{bad.sum()} of {got.size} elements of {name} are wrong; "
        f"{list(map(int, at))} is {got[at]:.7g} and should be {expected[at]:.7g}"
    )


def exactly(*values: Array) -> Sequence[Array]:
    """Operands as a reference takes them."""
    return [value.astype("float64") for value in values]


def _tiles(got: Array, left: Array) -> Iterator[Tuple[slice, ...]]:
    """Parts of the output that are small, and whose parts of the operands are small too."""
    batches, rows, columns = got.shape
    k = left.shape[2]
    longest = max(8, OPERAND_ELEMENTS // k)
    width = min(columns, longest, max(TILE_SIDE, TILE_SIDE**2 // rows))
    height = min(rows, longest, TILE_SIDE**2 // width)
    depth = max(1, min(TILE_SIDE**2 // (width * height), longest // max(width, height)))
    steps = ((batches, depth), (rows, height), (columns, width))
    return itertools.product(*(threads.slices(count, step) for count, step in steps))


def _compare(
    left: Array, right: Array, got: Array, tile: Tuple[slice, ...], allowed: float
) -> Tile:
    batches, rows, columns = tile
    exact = [left[batches, rows].astype(np.float64), right[batches, :, columns].astype(np.float64)]
    error = np.matmul(*exact)
    with np.errstate(invalid="ignore", over="ignore"):
        error -= got[tile]
        worst = float(np.abs(error, out=error).max())
        # Written so that NaN counts as wrong.
        if worst <= allowed:
            return Tile(worst, 0, ())
        bad = ~(error <= allowed)
    at = np.unravel_index(int(bad.argmax()), bad.shape)
    return Tile(worst, int(bad.sum()), tuple(part.start + int(i) for part, i in zip(tile, at)))
