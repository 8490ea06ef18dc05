"""Sums by group, and then a function that it compiles."""

import cudf
import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.operands import integers
from matrix_probes.reference import check_tensors


def probe(bench: Bench) -> str:
    keys, values = np.arange(1000) % 7, integers("cudf", (1000,), 100).astype("int64")
    sums = cudf.DataFrame({"key": keys, "value": values}).groupby("key")["value"].sum()
    got = sums.sort_index().apply(lambda value: value * 2).to_numpy()
    return check_tensors([got], {"the sums": 2 * np.bincount(keys, values)}, "exact", bench.facts)
