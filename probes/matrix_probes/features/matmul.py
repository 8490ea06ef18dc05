"""Matmul. A case is m x n x k: an (m, k) matrix times a (k, n) one.

cuBLAS is column-major, so a row-major framework calls it with m and n swapped, and every case runs
in both orders. A batch goes through both of cuBLAS's batched entry points.
"""

from typing import Any, Iterator, List, NamedTuple, Optional, Sequence

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, cublaslt
from matrix_probes.native.runtime import Runtime, require_type
from matrix_probes.operands import integers, operand
from matrix_probes.protocol import Failed, Json, Reproduced, Skipped, Wrong
from matrix_probes.reference import at_defaults, check_matmul, check_tensors, exactly
from matrix_probes.steps import Step, is_wanted

ORDER = 10


class Case(NamedTuple):
    m: int
    n: int
    k: int
    dtype: str = "float32"
    batch: int = 1

    def __str__(self) -> str:
        batch = f"{self.batch} of " if self.batch > 1 else ""
        return f"{self.dtype} {batch}{self.m}x{self.n}x{self.k}"


PLAIN = ("float32", "float64", "float16")
CASES = [
    # Shapes that users have reported. One faulty library errs on some, is silently wrong on others
    # and right on the rest, so no single shape is a test.
    *(
        Case(*shape, dtype)
        for shape in [(64, 128, 522), (1, 64, 4), (77439, 2, 3)]
        for dtype in PLAIN
    ),
    Case(4096, 4096, 3, batch=8),
    # Large enough for the tiled and tensor-core kernels.
    *(Case(1024, 1024, 1024, dtype) for dtype in ("float32", "float16", "bfloat16")),
    Case(64, 128, 522, batch=8),
    # The triggers of the catalogue's known issues.
    Case(2, 2, 2),
    Case(1, 1, 1, batch=131072),
    Case(2097153, 2, 2),
    Case(64, 1536, 14688, "float16"),
    Case(2, 18432, 1024, "bfloat16"),
    Case(8388353, 2, 1, "float16"),
    Case(128, 160, 8, "float16", batch=1152),
]
# JAX times its own kernels against cuBLAS's for every new shape, which takes up to 12 s each. It
# does so for this case and for the user's. For the others it is told to use the library.
TUNED = Case(64, 128, 522, "float16")
ACROSS_GPUS = Case(1024, 1024, 64)
ROUTINES = {"float32": "sgemm", "float64": "dgemm"}
LAYOUTS = {"single": "", "batched": "-batched", "strided": "-strided-batched"}
# m, n and k of the cases below. All differ, so that no transpose can be mistaken for another.
LAYER = (96, 160, 288)
# Each with whether it has a bias.
LT_CASES = [
    (cublaslt.Matmul("float16", "float16", "nt"), True),
    (cublaslt.Matmul("float32", "float32", "tn"), True),
    (cublaslt.Matmul("bfloat16", "bfloat16", "tt"), False),
    (cublaslt.Matmul("int8", "int32", "nt"), False),
]
LONG_SUM = 11528


def native(settings: Json) -> Iterator[Step]:
    for case in _cases(settings):
        for layout in ("batched", "strided") if case.batch > 1 else ("single",):
            name = f"cublas.{ROUTINES.get(case.dtype, 'gemm-ex')}{LAYOUTS[layout]} {case}"
            yield Step(
                name, "cublas", in_cublas, [cublas.CREATE], dict(case._asdict(), layout=layout)
            )
    for how, bias in LT_CASES:
        name = f"cublaslt.matmul {how.dtype} {how.transposed}{' with a bias' * bias}"
        yield Step(name, "cublas", in_lt, [cublas.CREATE], dict(how._asdict(), bias=bias))
    needs = [cublas.CREATE]
    # The first is the control.
    for title, size in (("no", 0), ("a", cublaslt.WORKSPACE)):
        name = f"cublaslt.sum of {LONG_SUM} ones with {title} workspace"
        needs = [Step(name, "cublas", sum_of_ones, needs, {"workspace": size})]
        yield needs[0]


def two_gpus(settings: Json) -> Iterator[Step]:
    arguments = dict(ACROSS_GPUS._asdict(), peer=1)
    yield Step(f"cublas.across-gpus {ACROSS_GPUS}", "cublas", in_cublas, [cublas.CREATE], arguments)


def native_code(settings: Json, known_for: List[str]) -> Iterator[Step]:
    yield Step("native code", "evidence", without_ptx, arguments={"known_for": known_for})


def framework(settings: Json) -> Iterator[Step]:
    tuned = [TUNED, *_both_ways(_users(settings))]
    for case in _cases(settings):
        yield base.on_gpu(
            settings, f"matmul {case}", in_framework, tuned=case in tuned, **case._asdict()
        )


def defaults(settings: Json) -> Iterator[Step]:
    for dtype in ("float32", "bfloat16"):
        yield base.at_defaults(settings, f"linear {dtype} and backward", linear, dtype=dtype)
    yield base.at_defaults(settings, "matmul int8", int8)


def cpu_control(settings: Json) -> Iterator[Step]:
    yield base.on_cpu(settings, "matmul", in_framework, **CASES[0]._asdict())


def in_cublas(
    bench: Bench, layout: str = "single", peer: Optional[int] = None, **fields: Any
) -> str:
    case = m, n, k, dtype, batch = Case(**fields)
    require_type(bench, dtype)
    # Read as row-major, the same bytes say that Cᵀ = Bᵀ × Aᵀ.
    a = operand(f"cublas a {case} {layout}", (batch, k, m), dtype)
    b = operand(f"cublas b {case} {layout}", (batch, n, k), dtype)
    got = cublas.gemm(bench, a, b, dtype, layout, peer)
    return check_matmul(b, a, got, bench.precision(dtype), bench.facts)


def in_lt(bench: Bench, bias: bool, **fields: Any) -> str:
    how, (m, n, k) = cublaslt.Matmul(**fields), LAYER
    require_type(bench, how.dtype)
    if how.dtype == "int8":
        left, right = integers("lt left", (m, k), 127), integers("lt right", (k, n), 127)
        got = cublaslt.matmul(bench, left, right, how)
        return check_tensors(
            [got], {"the result": np.dot(*exactly(left, right))}, "exact", bench.facts
        )
    # A bias is one more term of each sum, whose factor on the left is 1.
    left = operand(f"lt left {how}", (m, k + bias), how.dtype)
    right = operand(f"lt right {how}", (k + bias, n), how.dtype)
    left[:, k:] = 1
    got = cublaslt.matmul(bench, left[:, :k], right[:k], how, right[k] if bias else None)
    return check_matmul(left[None], right[None], got[None], bench.precision(how.dtype), bench.facts)


def sum_of_ones(bench: Bench, workspace: int) -> str:
    """With a workspace, cuBLASLt splits a long sum, and some releases lose its last terms."""
    require_type(bench, "float16")
    how = cublaslt.Matmul("float16", "float32", workspace=workspace, row_major=True)
    got = cublaslt.matmul(bench, np.ones((1, LONG_SUM), "f"), np.ones((LONG_SUM, 8), "f"), how)
    if workspace and LONG_SUM - 64 <= got.min() == got.max() < LONG_SUM:
        raise Reproduced("cublaslt-drops-terms", f"{LONG_SUM} ones sum to {got.max():g}")
    return check_tensors([got], {"the sum": np.full((1, 8), LONG_SUM)}, "exact", bench.facts)


def linear(bench: Bench, dtype: str) -> str:
    """A dense layer has a fused bias, and its gradients have the other transposes."""
    require_type(bench, dtype)
    m, n, k = LAYER
    shapes = {"x": (m, k), "weights": (n, k), "bias": (n,), "upstream": (m, n)}
    *operands, upstream = (operand(f"linear {a}", shape, dtype) for a, shape in shapes.items())
    got = base.method(bench, "linear")(operands, upstream, dtype)
    x, w, bias, dy = exactly(*operands, upstream)
    expected = {
        "the output": x @ w.T + bias,
        "the input's gradient": dy @ w,
        "the weights' gradient": dy.T @ x,
        "the bias's gradient": dy.sum(axis=0),
    }
    return check_tensors(got, expected, at_defaults(dtype), bench.facts)


def int8(bench: Bench) -> str:
    require_type(bench, "int8")
    m, n, k = LAYER
    left, right = integers("int8 left", (m, k), 127), integers("int8 right", (k, n), 127)
    got = base.method(bench, "int8_matmul")(left, right)
    return check_tensors([got], {"the result": np.dot(*exactly(left, right))}, "exact", bench.facts)


def in_framework(bench: Bench, device: str = "gpu", tuned: bool = False, **fields: Any) -> str:
    case = m, n, k, dtype, batch = Case(**fields)
    if device == "gpu":
        require_type(bench, dtype)
    left = operand(f"left {device} {case}", (batch, m, k), dtype)
    right = operand(f"right {device} {case}", (batch, k, n), dtype)
    adapter = bench.get(base.adapter)
    adapter.device, adapter.tunes = device, tuned
    multiply = base.method(bench, "matmul")
    # In two dimensions, or the framework would take its batched path.
    got = multiply(left[0], right[0], dtype)[None] if batch == 1 else multiply(left, right, dtype)
    return check_matmul(left, right, got, bench.precision(dtype), bench.facts)


def without_ptx(bench: Bench, known_for: List[str]) -> str:
    """Whether cuBLAS works with PTX compilation off, as it is in this process.

    `known_for` lists the CUDA releases that are known to have code for this GPU.
    """
    runtime = bench.get(Runtime)
    if ".".join((runtime.version or "").split(".")[:2]) in known_for:
        raise Skipped("this release is known to have code for the GPU")
    runtime.call("cudaFree", None)
    bench.get(cublas.Cublas)
    try:
        in_cublas(bench, m=64, n=64, k=64)
    except (Failed, Wrong):
        bench.facts["native_code"] = False
    else:
        bench.facts["native_code"] = True
    return "tried with PTX compilation off"


def _cases(settings: Json) -> List[Case]:
    ours = [case for case in CASES if is_wanted(settings, case.batch * case.m * case.n * case.k)]
    return _both_ways(ours + _users(settings))


def _users(settings: Json) -> List[Case]:
    return [Case(**shape) for shape in settings["shapes"]]


def _both_ways(cases: Sequence[Case]) -> List[Case]:
    return list(dict.fromkeys(c for one in cases for c in (one, one._replace(m=one.n, n=one.m))))
