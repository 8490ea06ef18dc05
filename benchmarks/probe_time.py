"""The probes against a bare import and one matmul, on this machine's GPU.

    python benchmarks/probe_time.py PYTHON [FRAMEWORK...] [--beside CHECKOUT]

PYTHON is an environment's interpreter. The times are of all of `matrix run --engine local`, as
medians after a round that warms the file cache. CHECKOUT holds another release, whose plain
`run --fresh` takes turns with our `--quick`.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

ROUNDS = 2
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


def ours(folder, *options, checkout=None):
    command = [sys.executable, "-m", "cuda_matrix", "run", "--engine", "local", *options]
    if checkout:
        # Not by PYTHONPATH, which an `env` would inherit.
        start = f"import sys; sys.path.insert(0, {str(checkout / 'runner')!r}); "
        command[1:3] = [
            "-c",
            start + "import runpy; runpy.run_module('cuda_matrix', {}, '__main__')",
        ]
    started = time.monotonic()
    subprocess.run(command, cwd=folder, capture_output=True)
    seconds = time.monotonic() - started
    (cell,) = json.loads((folder / "matrix-results/results.json").read_text())["cells"]
    assert cell["verdict"] == "pass", cell["reason"]
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("python")
    parser.add_argument("frameworks", nargs="*", default=list(BARE))
    parser.add_argument("--beside", type=lambda text: Path(text).absolute())
    options, rows = parser.parse_args(), []
    for framework in options.frameworks:
        cell = {"env": os.path.abspath(options.python), "framework": framework}
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "matrix.yaml").write_text(json.dumps({"matrix": {"include": [cell]}}))
            rounds = [
                (
                    bare(options.python, framework),
                    ours(folder, "--fresh", checkout=options.beside)
                    if options.beside
                    else math.nan,
                    ours(folder, "--fresh", "--quick"),
                )
                for _ in range(ROUNDS + 1)
            ]
            medians = map(statistics.median, zip(*rounds[1:], strict=True))
            rows.append([framework, *medians, ours(folder, "--quick")])
            print(*rows[-1], file=sys.stderr)
    print(tabulate(rows, ["", "bare", "beside", "--quick", "cached"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
