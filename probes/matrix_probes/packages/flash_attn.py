"""Attention, forward and backward."""

import flash_attn

from matrix_probes.bench import Bench
from matrix_probes.features import attention
from matrix_probes.frameworks.torch import Adapter
from matrix_probes.protocol import Skipped


def probe(bench: Bench) -> str:
    if not hasattr(flash_attn, "flash_attn_func"):
        raise Skipped("it needs flash-attn 2")
    return attention.causal_by_length(
        bench,
        bench.get(Adapter).gradients,
        lambda *qkv: flash_attn.flash_attn_func(*qkv, causal=True),
    )
