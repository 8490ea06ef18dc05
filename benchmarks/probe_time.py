"""All the probes against a bare import and one matmul, on this machine's GPU.

    python benchmarks/probe_time.py PYTHON [FRAMEWORK...]

PYTHON is an environment's interpreter. `probes` runs from their first process to their last
answer; `command` is all of `matrix run --fresh --engine local`. Each is the median of the rounds,
after one that warms the file and kernel caches.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

ROUNDS = 3
BARE = {
    "cublas": """
import ctypes as c, glob, site, numpy
def load(name):
    found = glob.glob(f"{site.getsitepackages()[0]}/nvidia/*/lib/lib{name}.so.*")
    return c.CDLL(found[0], c.RTLD_GLOBAL)
runtime, cublas = load("cudart"), load("cublas")
x, y, handle, one, zero = c.c_void_p(), c.c_void_p(), c.c_void_p(), c.c_float(1), c.c_float(0)
assert not runtime.cudaMalloc(c.byref(x), 1 << 14) and not runtime.cudaMalloc(c.byref(y), 1 << 14)
assert not cublas.cublasCreate_v2(c.byref(handle))
assert not cublas.cublasSgemm_v2(
    handle, 0, 0, 64, 64, 64, c.byref(one), x, 64, x, 64, c.byref(zero), y, 64
)
out = numpy.empty(4096, "f")
assert not runtime.cudaMemcpy(c.c_void_p(out.ctypes.data), y, 1 << 14, 2)
""",
    "cupy": "import cupy; x = cupy.ones((64, 64), 'f'); (x @ x).get()",
    "torch": "import torch; x = torch.ones(64, 64).cuda(); (x @ x).cpu()",
    "jax": "import jax.numpy as jnp; x = jnp.ones((64, 64)); (x @ x).block_until_ready()",
    "tensorflow": "import tensorflow as tf; x = tf.ones((64, 64)); (x @ x).numpy()",
}


def bare(python, framework):
    variables = os.environ | {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    started = time.monotonic()
    subprocess.run([python, "-c", BARE[framework]], env=variables, check=True)
    return time.monotonic() - started


def ours(folder, *options):
    command = [sys.executable, "-m", "cuda_matrix", "run", "--engine", "local", *options]
    started, marks = time.monotonic(), {}
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        for line in process.stderr:
            marks[line.split()[0]] = time.monotonic()
    whole = time.monotonic() - started
    (cell,) = json.loads((folder / "matrix-results/results.json").read_text())["cells"]
    assert cell["verdict"] == "pass", cell["reason"]
    return marks["[1/1]"] - marks.get("Probing", started), whole


def main(python, *frameworks):
    rows = []
    for framework in frameworks or BARE:
        with tempfile.TemporaryDirectory() as name:
            folder, cell = Path(name), {"env": os.path.abspath(python), "framework": framework}
            (folder / "matrix.yaml").write_text(json.dumps({"matrix": {"include": [cell]}}))
            rounds = [
                (bare(python, framework), *ours(folder, "--fresh")) for _ in range(ROUNDS + 1)
            ]
            alone, probes, whole = map(statistics.median, zip(*rounds[1:], strict=True))
            rows.append([framework, alone, 2 * alone + 3, probes, whole, ours(folder)[1]])
    print(tabulate(rows, ["", "bare", "target", "probes", "command", "cached"], floatfmt=".1f"))


if __name__ == "__main__":
    main(*sys.argv[1:])
