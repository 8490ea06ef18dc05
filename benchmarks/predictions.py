"""Holds `matrix predict` to what is known to have happened, with real packages.

    .venv/bin/python benchmarks/predictions.py [GLOB...]

The cases are every published measurement, and public reports of faults that come from the GPU's
architecture. All of them together install about 40 GB; a GLOB on their names takes fewer.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from cuda_matrix.run.results_file import read
from cuda_matrix.support import versions

PUBLISHED = Path(__file__).resolve().parents[1] / "reports/published"


class Case(NamedTuple):
    name: str
    cell: dict[str, str]
    gpu: str
    driver: str
    works: bool = False


def stack(framework: str, **axes: str) -> dict[str, str]:
    return {"framework": framework, **axes}


# Each is named for its report on GitHub. The driver is one of the report's time.
REPORTED = [
    # The report's CUDA 9.0 is not on conda-forge; 9.2 is for the same GPUs.
    Case("tensorflow-25403", stack("cublas", cuda="9.2"), "RTX 2080", "410"),
    Case("tensorflow-44832", stack("tensorflow==1.15"), "RTX 3080", "455"),
    Case("tensorflow-44200", stack("tensorflow==1.15"), "RTX 3090", "455"),
    Case("tensorflow-44832-fixed", stack("tensorflow==1.15"), "GTX 970", "455", works=True),
    Case("pytorch-88038", stack("torch==1.13"), "L4", "525"),
    Case("pytorch-87595", stack("torch==1.13"), "RTX 4090", "520"),
    Case("tensorflow-90291", stack("tensorflow==2.19", python="3.12"), "RTX 5080", "570"),
    Case("pytorch-162574", stack("cublas", cuda="12.5", cudnn="9.11"), "V100", "570"),
    Case("pytorch-162574-fixed", stack("cublas", cuda="12.5", cudnn="9.10"), "V100", "570", True),
    # The report's 2.7 for CUDA 12.8 is only on PyTorch's index; 2.8 is for the same CUDA.
    Case("exllamav2-786", stack("torch==2.8", python="3.12"), "GTX 1080 Ti", "570"),
]


def published() -> Iterator[Case]:
    """As packages of the versions that were measured."""
    for path in sorted(PUBLISHED.glob("h100*/results.json")):
        for result in read(path).results:
            # A check's own program is not part of the stack.
            if result.is_measurement:
                found, name = result.resolved, result.requested["framework"]
                axes = {
                    a: versions.minor(found[a]) for a in ("cuda", "cudnn", "python") if found[a]
                }
                cell = stack(f"{name}=={found['version']}" if found["version"] else name, **axes)
                works = result.verdict == "pass" or result.cause == "check-failed"
                yield Case(
                    f"{path.parent.name}/{result.id}", cell, result.gpu, result.driver, works
                )


def predict(case: Case) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "matrix.yaml").write_text(json.dumps({"matrix": {"include": [case.cell]}}))
        command = [sys.executable, "-m", "cuda_matrix", "predict", "--json"]
        command += ["--gpu", case.gpu, "--driver", case.driver]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout)["cells"][0]


def main() -> None:
    tally: Counter[str] = Counter()
    for case in (*published(), *REPORTED):
        if any(fnmatchcase(case.name, glob) for glob in sys.argv[1:] or ["*"]):
            cell = predict(case)
            outcome = f"{'works' if case.works else 'fails'}, predicted {cell['prediction']}"
            tally[outcome] += 1
            print(f"{case.name}: {outcome}. {cell['reason']}", flush=True)
    print(*(f"{count:3} {outcome}" for outcome, count in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    main()
