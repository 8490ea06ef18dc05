"""A kernel of our own, through NVVM."""

from typing import Any

from numba import cuda

from matrix_probes.bench import Bench
from matrix_probes.operands import operand
from matrix_probes.protocol import Missing
from matrix_probes.reference import check_tensors


def double(values: Any) -> None:
    values[cuda.grid(1)] *= 2


def probe(bench: Bench) -> str:
    # Many programs have Numba for the CPU alone.
    try:
        is_available = cuda.is_available()
    except RuntimeError as error:
        if type(error).__name__ != "DynamicLibNotFoundError":
            raise
        is_available = False
    if not is_available:
        raise Missing("Numba finds no NVVM or no CUDA runtime to compile kernels with")
    values = operand("numba", (256,), "float32")
    on_gpu = cuda.to_device(values)
    cuda.jit(double)[2, 128](on_gpu)
    return check_tensors([on_gpu.copy_to_host()], {"the doubles": 2 * values}, "exact", bench.facts)
