"""Quantising to four bits and back."""

import numpy as np
from bitsandbytes import functional

from matrix_probes.bench import Bench
from matrix_probes.frameworks.torch import Adapter
from matrix_probes.operands import integers
from matrix_probes.protocol import Skipped
from matrix_probes.reference import check_tensors

# Some of the 16 values of NF4, which therefore come back as they went in.
LEVELS = np.array([-1, -0.52507305, 0, 0.44070983, 1])


def probe(bench: Bench) -> str:
    if not hasattr(functional, "quantize_4bit"):
        raise Skipped("it needs bitsandbytes 0.39")
    torch, weights = bench.get(Adapter), 3 * LEVELS[integers("nf4", (64, 64), 2).astype(int) + 2]
    stored = functional.quantize_4bit(torch.put(weights, "float16"), quant_type="nf4")
    got = torch.fetch(functional.dequantize_4bit(*stored, quant_type="nf4"))
    return check_tensors([got], {"the weights": weights}, "float16", bench.facts)
