"""Matmul of e4m3 operands. They are small whole numbers, so the result is exact."""

from typing import Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, cublaslt
from matrix_probes.native.runtime import require_type
from matrix_probes.operands import integers
from matrix_probes.protocol import Json, Reproduced
from matrix_probes.reference import check_tensors
from matrix_probes.steps import Step

ORDER = 110


def libraries(settings: Json) -> Iterator[Step]:
    yield Step("cublaslt.matmul float8", "cublas", multiply, [cublas.CREATE], {"native": True})


def defaults(settings: Json) -> Iterator[Step]:
    plain = base.at_defaults(settings, "matmul float8", multiply)
    yield plain
    yield base.at_defaults(settings, "matmul float8 with a result scale", scaled, [plain])


def multiply(bench: Bench, native: bool = False) -> str:
    require_type(bench, "float8")
    left, right = integers(f"fp8 {native}", (64, 128), 4), integers("fp8 right", (128, 96), 4)
    if native:
        got = cublaslt.matmul(bench, left, right, cublaslt.Matmul("float8", "float32", "nt"))
    else:
        got = base.method(bench, "fp8_matmul")(left, right)
    return check_tensors([got], {"the result": left @ right}, "exact", bench.facts)


def scaled(bench: Bench) -> str:
    """The result is in e4m3 too, which holds every whole number up to 16, and its half."""
    left, right = integers("scaled left", (16, 16), 1), integers("scaled right", (16, 16), 1)
    got = base.method(bench, "fp8_matmul_scaled")(left, right, 0.5)
    if np.array_equal(got, left @ right):
        raise Reproduced("fp8-scale-ignored", "a result scale of 0.5 changed nothing")
    return check_tensors([got], {"the result": left @ right / 2}, "exact", bench.facts)
