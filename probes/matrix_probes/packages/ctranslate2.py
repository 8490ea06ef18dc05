"""A tiny language model, against the same on the CPU. Counting devices would not load cuBLAS."""

import tempfile
from typing import Any

import ctranslate2
import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.operands import operand
from matrix_probes.protocol import Skipped
from matrix_probes.reference import check_tensors

WIDTH, WORDS = 32, ["<unk>", "<s>", "</s>", *"abcde"]


def probe(bench: Bench) -> str:
    if int(ctranslate2.__version__.split(".")[0]) < 4:
        raise Skipped("it needs CTranslate2 4")
    with tempfile.TemporaryDirectory() as folder:
        _model().save(folder)
        got, expected = (
            ctranslate2.Generator(folder, device=device).score_batch([WORDS[1:]])[0].log_probs
            for device in ("cuda", "cpu")
        )
    return check_tensors([got], {"the scores": np.array(expected)}, "tf32", bench.facts)


def _model() -> Any:
    model = ctranslate2.specs.TransformerDecoderModelSpec.from_config(1, 2)
    decoder, (layer,) = model.decoder, model.decoder.layer
    for index, (part, rows) in enumerate(
        [
            (decoder.embeddings, len(WORDS)),
            (decoder.projection, len(WORDS)),
            (layer.self_attention.linear[0], 3 * WIDTH),
            (layer.self_attention.linear[1], WIDTH),
            (layer.ffn.linear_0, WIDTH),
            (layer.ffn.linear_1, WIDTH),
        ]
    ):
        part.weight = operand(f"ctranslate2 {index}", (rows, WIDTH), "float32") / 4
    for norm in (decoder.layer_norm, layer.self_attention.layer_norm, layer.ffn.layer_norm):
        norm.gamma, norm.beta = np.ones(WIDTH, "float32"), np.zeros(WIDTH, "float32")
    model.register_vocabulary(WORDS)
    model.validate()
    model.optimize()
    return model
