"""A sparse matrix times a dense one. The operands are whole numbers, so the result is exact."""

from typing import Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, cusparse
from matrix_probes.operands import integers
from matrix_probes.protocol import Json
from matrix_probes.reference import check_tensors, exactly
from matrix_probes.steps import Step

ORDER = 90
SHAPE = (200, 300)


def libraries(settings: Json) -> Iterator[Step]:
    yield cublas.in_sibling("cusparse.spmv", multiply, native=True)


def defaults(settings: Json) -> Iterator[Step]:
    yield base.at_defaults(settings, "sparse matmul", multiply)


def multiply(bench: Bench, native: bool = False) -> str:
    matrix = integers(f"sparse {native}", SHAPE, 8) * (integers("pattern", SHAPE, 5) == 0)
    dense = integers("dense", SHAPE[1:] if native else (SHAPE[1], 16), 8)
    if native:
        got = cusparse.times_vector(bench, matrix, dense)
    else:
        got = base.method(bench, "sparse_matmul")(matrix, dense)
    expected = {"the result": np.dot(*exactly(matrix, dense))}
    return check_tensors([got], expected, "exact", bench.facts)
