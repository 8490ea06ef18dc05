"""Attention, forward and backward, through whichever kernel it chooses."""

import xformers.ops

from matrix_probes.bench import Bench
from matrix_probes.features import attention
from matrix_probes.frameworks.torch import Adapter

# It would only warn, and then have no kernels of its own.
_failure = getattr(getattr(xformers, "_cpp_lib", None), "_cpp_library_load_exception", None)
if _failure:
    raise ImportError(str(_failure))


def probe(bench: Bench) -> str:
    causal = xformers.ops.LowerTriangularMask()
    return attention.causal_by_length(
        bench,
        bench.get(Adapter).gradients,
        lambda *qkv: xformers.ops.memory_efficient_attention(*qkv, causal),
    )
