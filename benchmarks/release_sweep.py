"""Installs and imports the newest patch of every minor of each framework. It needs no GPU.

    python benchmarks/release_sweep.py [FRAMEWORK[==MINOR]...]

Each is a cell with everything else on `auto`, run with `--quick`. The packages go into a cache of
its own, which is emptied whenever it passes 12 GB; in all they are well over 100 GB.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cuda_matrix import api

MOST_BYTES = 12e9
MINORS = {
    "torch": {"1": range(14), "2": range(17)},
    "tensorflow": {"1": range(16), "2": range(23)},
    "jax": {"0": range(4, 13)},
    "cupy": {
        "7": range(9),
        "8": range(7),
        "9": range(7),
        "10": range(7),
        "11": range(7),
        "12": range(4),
        "13": range(7),
        "14": range(3),
    },
}


def releases(wanted):
    for name in wanted or MINORS:
        if "==" in name:
            yield name
        else:
            yield from (f"{name}=={a}.{b}" for a, minors in MINORS[name].items() for b in minors)


def main(*wanted):
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MATRIX_CACHE_DIR"] = folder
        for release in releases(wanted):
            config, started = Path(folder, "matrix.yaml"), time.monotonic()
            # The features' libraries would double CuPy's downloads, and its import needs none.
            skip = "features: {skip: [fft, linalg, sparse, random]}"
            config.write_text(f"matrix: {{framework: {release}}}\n{skip}")
            result = api.run(config, engine="local", quick=True)[0]
            failed += result.verdict in ("fail", "error")
            seconds, version = time.monotonic() - started, result.resolved["version"] or "-"
            print(release, version, result.verdict, f"{seconds:.0f} s", result.reason, flush=True)
            if int(subprocess.check_output(["du", "-sb", folder]).split()[0]) > MOST_BYTES:
                api.clean("packages")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
