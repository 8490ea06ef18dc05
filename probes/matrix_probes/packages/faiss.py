"""An exact search for nearest neighbours."""

import faiss
import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.operands import operand
from matrix_probes.protocol import OnCpu
from matrix_probes.reference import check_tensors


def probe(bench: Bench) -> str:
    if not hasattr(faiss, "StandardGpuResources"):
        raise OnCpu("the faiss that is imported is for the CPU only", "cpu-build")
    vectors, resources = operand("faiss", (100, 64), "float32"), faiss.StandardGpuResources()
    # It would set 1.5 GB aside.
    resources.setTempMemory(64 << 20)
    index = faiss.GpuIndexFlatL2(resources, 64)
    index.add(vectors)
    distances, _ = index.search(vectors, 4)
    between = ((vectors[:, None].astype("float64") - vectors) ** 2).sum(axis=2)
    expected = {"the distances": np.sort(between)[:, :4]}
    return check_tensors([distances], expected, "tf32", bench.facts)
