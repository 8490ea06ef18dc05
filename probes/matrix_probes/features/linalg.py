"""Dense linear algebra, on a positive definite matrix whose condition number is under 5."""

from typing import Any, Dict, Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, cusolver
from matrix_probes.operands import operand
from matrix_probes.protocol import Json
from matrix_probes.reference import check_tensors, exactly
from matrix_probes.steps import Step

ORDER = 80
SIZE = 48
REFERENCES: Dict[str, Any] = {
    "solve": np.linalg.solve,
    "cholesky": np.linalg.cholesky,
    "eigvalsh": np.linalg.eigvalsh,
    # The singular values alone, since the vectors' signs are free.
    "svd": lambda matrix: np.linalg.svd(matrix, compute_uv=False),
}


def libraries(settings: Json) -> Iterator[Step]:
    yield cublas.in_sibling("cusolver.solve", compute, routine="solve", native=True)


def defaults(settings: Json) -> Iterator[Step]:
    for routine in REFERENCES:
        yield base.at_defaults(settings, f"linalg {routine}", compute, routine=routine)


def compute(bench: Bench, routine: str, native: bool = False) -> str:
    (root,) = exactly(operand(f"{routine} {native}", (SIZE, SIZE), "float32"))
    operands = [(root @ root.T / SIZE + np.eye(SIZE)).astype("float32")]
    if routine == "solve":
        operands.append(operand("right sides", (SIZE, 4), "float32"))
    if native:
        got = cusolver.solve(bench, *operands)
    else:
        got = base.method(bench, "linalg")(routine, operands)
    expected = {"the result": REFERENCES[routine](*exactly(*operands))}
    return check_tensors([got], expected, "float32", bench.facts)
