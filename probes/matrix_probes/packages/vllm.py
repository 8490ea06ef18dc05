"""One kernel of its compiled extension. That proves the extension, and not the engine."""

import numpy as np
from vllm import _custom_ops

from matrix_probes.bench import Bench
from matrix_probes.frameworks.torch import Adapter
from matrix_probes.operands import operand
from matrix_probes.reference import check_tensors


def probe(bench: Bench) -> str:
    torch, x = bench.get(Adapter), operand("vllm", (4, 128), "float16")
    y, given = torch.put(np.zeros_like(x), "float16"), torch.put(x, "float16")
    _custom_ops.rms_norm(y, given, given.new_ones(128), 1e-6)
    expected = {"the rows": x / np.sqrt((x**2).mean(axis=1, keepdims=True))}
    return check_tensors([torch.fetch(y)], expected, "float16", bench.facts)
