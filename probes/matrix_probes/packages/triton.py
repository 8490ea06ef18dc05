"""A kernel of our own, from an empty cache."""

import numpy as np
import triton
import triton.language as tl

from matrix_probes import compiler
from matrix_probes.bench import Bench
from matrix_probes.frameworks.torch import Adapter
from matrix_probes.operands import operand
from matrix_probes.reference import check_tensors


# Triton would take annotations for its own types.
def square(source, target):  # type: ignore[no-untyped-def]
    at = tl.program_id(0) * 256 + tl.arange(0, 256)
    x = tl.load(source + at)
    tl.store(target + at, x * x)


def probe(bench: Bench) -> str:
    compiler.require_triton(bench)
    torch, x = bench.get(Adapter), operand("triton", (4096,), "float32")
    y = torch.put(np.zeros_like(x), "float32")
    triton.jit(square)[(len(x) // 256,)](torch.put(x, "float32"), y)
    return check_tensors([torch.fetch(y)], {"the squares": x**2}, "float32", bench.facts)
