"""Seeded inputs. Each probe has its own, so a buffer left by another cannot look right."""

import zlib
from typing import Any, Sequence

import numpy as np

# NumPy's typing is newer than the oldest NumPy that the probes run on.
Array = Any

# The bits of a float32 that each type keeps: the sign and its share of the mantissa.
KEPT_BITS = {"float32": 0x807FFFFF, "float16": 0x807FE000, "bfloat16": 0x807F0000}


def operand(label: str, shape: Sequence[int], dtype: str) -> Array:
    """Values of either sign, 0.5 to 1 in size, that `dtype` holds exactly.

    No term is small, so a dropped one always shows. The half types come as float32, since NumPy
    has no bfloat16.
    """
    random = np.random.RandomState(zlib.crc32(f"{label} {tuple(shape)} {dtype}".encode()))
    if dtype == "float64":
        return random.uniform(0.5, 1, shape) * (random.randint(0, 2, shape) * 2 - 1)
    bits = random.randint(0, 1 << 32, shape, dtype=np.uint32)
    bits &= np.uint32(KEPT_BITS[dtype])
    bits |= np.uint32(0x3F000000)
    return bits.view(np.float32)


def pack(values: Array, dtype: str) -> Array:
    """`values` as the GPU stores them."""
    if dtype == "bfloat16":
        return (values.view(np.uint32) >> 16).astype(np.uint16)
    return np.ascontiguousarray(values, dtype=dtype)


def empty_packed(shape: Sequence[int], dtype: str) -> Array:
    return np.empty(shape, dtype="uint16" if dtype == "bfloat16" else dtype)


def unpack(stored: Array, dtype: str) -> Array:
    return (stored.astype(np.uint32) << 16).view(np.float32) if dtype == "bfloat16" else stored
