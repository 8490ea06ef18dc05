"""An all-reduce through NCCL. On one GPU it shows that NCCL starts; on two, that they can talk."""

from typing import Iterator

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, nccl
from matrix_probes.operands import integers
from matrix_probes.protocol import Json
from matrix_probes.reference import check_tensors
from matrix_probes.steps import Step

ORDER = 120
COUNT = 1 << 18


def libraries(settings: Json) -> Iterator[Step]:
    yield cublas.in_sibling("nccl.all-reduce", in_nccl, gpus=1)


def two_gpus(settings: Json) -> Iterator[Step]:
    yield cublas.in_sibling("nccl.all-reduce across GPUs", in_nccl, gpus=2)


def defaults(settings: Json) -> Iterator[Step]:
    yield base.at_defaults(settings, "all-reduce", in_framework)


def in_nccl(bench: Bench, gpus: int) -> str:
    rows = integers("nccl", (gpus, COUNT), 1000)
    expected = {f"the sum on GPU {index}": rows.sum(axis=0) for index in range(gpus)}
    return check_tensors(nccl.all_reduce(bench, rows), expected, "exact", bench.facts)


def in_framework(bench: Bench) -> str:
    values = integers("all-reduce", (COUNT,), 1000)
    got = base.method(bench, "all_reduce")(values)
    return check_tensors([got], {"the sum": values}, "exact", bench.facts)
