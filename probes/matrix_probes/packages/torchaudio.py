"""A recursive filter, which is in its compiled extension."""

import numpy as np
import torchaudio

from matrix_probes.bench import Bench
from matrix_probes.frameworks.torch import Adapter
from matrix_probes.reference import check_tensors


def probe(bench: Bench) -> str:
    torch = bench.get(Adapter)
    x = torch.put(np.full(8, 0.25), "float32")
    y = torchaudio.functional.lfilter(x, x.new_tensor([1, -0.5]), x.new_tensor([1, 0]))
    expected = {"the signal": 0.25 * np.cumsum(0.5 ** np.arange(8))}
    return check_tensors([torch.fetch(y)], expected, "float32", bench.facts)
