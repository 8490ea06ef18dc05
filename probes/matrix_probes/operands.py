"""Seeded inputs. Each probe has its own, so a buffer left by another cannot look right."""

import zlib
from typing import Any, Sequence, Tuple

import numpy as np

from matrix_probes import threads

# NumPy's typing is newer than the oldest NumPy that the probes run on.
Array = Any

# The bits that each type keeps, of a float32 or float64: the sign and its share of the mantissa.
KEPT_BITS = {
    "float64": 0x800FFFFFFFFFFFFF,
    "float32": 0x807FFFFF,
    "float16": 0x807FE000,
    "bfloat16": 0x807F0000,
}


def operand(label: str, shape: Sequence[int], dtype: str) -> Array:
    """Values of either sign, 0.5 to 1 in size, that `dtype` holds exactly.

    No term is small, so a dropped one always shows. The half types come as float32, since NumPy
    has no bfloat16.
    """
    seed = zlib.crc32(f"{label} {tuple(shape)} {dtype}".encode())
    values = np.empty(shape, "float64" if dtype == "float64" else "float32")
    bits = values.reshape(-1).view(f"uint{8 * values.itemsize}")
    exponent = np.array(0.5, values.dtype).view(bits.dtype)

    def fill(piece: slice) -> None:
        random = np.random.RandomState([seed, piece.start % (1 << 32)])
        drawn = random.randint(0, 1 << 8 * bits.itemsize, piece.stop - piece.start, bits.dtype)
        drawn &= bits.dtype.type(KEPT_BITS[dtype])
        np.bitwise_or(drawn, exponent, out=bits[piece])

    threads.each(fill, threads.slices(bits.size))
    return values


def integers(label: str, shape: Sequence[int], largest: int) -> Array:
    """Whole numbers of either sign, as float32. Their sums are exact, and need no tolerance."""
    random = np.random.RandomState(zlib.crc32(f"{label} {tuple(shape)}".encode()))
    return random.randint(-largest, largest + 1, shape).astype("float32")


def compressed_rows(matrix: Array) -> Tuple[Array, Array, Array]:
    """As CSR: the values, the column of each, and where each row begins."""
    rows, columns = np.nonzero(matrix)
    offsets = np.searchsorted(rows, np.arange(len(matrix) + 1))
    return matrix[rows, columns], columns.astype("int32"), offsets.astype("int32")


def pack(values: Array, dtype: str) -> Array:
    """`values` as the GPU stores them."""
    if values.dtype.name == dtype:
        return np.ascontiguousarray(values)
    if dtype == "float8":
        # As e4m3, for whole numbers up to 16: the sign, then the exponent and mantissa rebiased.
        size = (np.abs(values).view("uint32") >> 20).astype("int32") - (120 << 3)
        return np.ascontiguousarray(np.maximum(size, 0) | (values < 0) << 7, "uint8")
    stored = empty_packed(values.shape, dtype)
    source, target = values.reshape(-1), stored.reshape(-1)

    def convert(piece: slice) -> None:
        target[piece] = source[piece].view("uint32") >> 16 if dtype == "bfloat16" else source[piece]

    threads.each(convert, threads.slices(source.size))
    return stored


def empty_packed(shape: Sequence[int], dtype: str) -> Array:
    return np.empty(shape, dtype="uint16" if dtype == "bfloat16" else dtype)


def landing(shape: Sequence[int], dtype: str) -> Array:
    """Zeros for a result to be copied over. One thread would take long to fault the pages in."""
    stored = empty_packed(shape, dtype)
    flat = stored.reshape(-1)
    threads.each(lambda piece: flat[piece].fill(0), threads.slices(flat.size))
    return stored


def unpack(stored: Array, dtype: str) -> Array:
    return (stored.astype(np.uint32) << 16).view(np.float32) if dtype == "bfloat16" else stored
