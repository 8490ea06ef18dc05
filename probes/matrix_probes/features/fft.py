"""The Fourier transform of real rows."""

from typing import Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, cufft
from matrix_probes.operands import operand
from matrix_probes.protocol import Json
from matrix_probes.reference import check_tensors
from matrix_probes.steps import Step

ORDER = 70
# The size of a known issue, and a prime, which takes another algorithm.
LENGTHS = (1000, 1009)


def libraries(settings: Json) -> Iterator[Step]:
    for length in LENGTHS:
        yield cublas.in_sibling(f"cufft.rfft {length}", transform, length=length, native=True)


def defaults(settings: Json) -> Iterator[Step]:
    for length in LENGTHS:
        yield base.at_defaults(settings, f"rfft {length}", transform, length=length)


def transform(bench: Bench, length: int, native: bool = False) -> str:
    rows = operand(f"fft {native}", (8, length), "float32")
    got = cufft.rfft(bench, rows) if native else base.method(bench, "rfft")(rows)
    expected = {"the transform": np.fft.rfft(rows.astype("float64"))}
    return check_tensors([got], expected, "float32", bench.facts)
