"""Holds `matrix predict` to what is known to have happened, and times it.

    .venv/bin/python benchmarks/predictions.py [FILE]
    .venv/bin/python benchmarks/predictions.py --time

The cases are the published measurements, and public reports of faults that come from the GPU's
architecture; or those of FILE, such as reported_stacks.json, which is model-labelled. The right
prediction is `native` for a stack that worked, and `jit` or `cannot-run` for one that did not.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from cuda_matrix.run.results_file import read
from cuda_matrix.support import versions

PUBLISHED = Path(__file__).resolve().parents[1] / "reports/published"


class Case(NamedTuple):
    name: str
    cell: dict[str, Any]
    gpu: str
    driver: str | None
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
TIMED = [
    stack("torch==2.6.0"),
    {"framework": "torch==2.8.0", "packages": ["torchvision", "xformers", "bitsandbytes"]},
    stack("tensorflow==2.19"),
    stack("tensorflow==1.15"),
    stack("jax==0.6"),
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


def listed(path: Path) -> Iterator[Case]:
    for one in json.loads(path.read_text()):
        name = one["source"].removeprefix("https://github.com/")
        yield Case(name, one["cell"], one["gpu"], one["driver"], one["worked"])


def matrix(case: Case, folder: str, *arguments: str, **variables: str) -> tuple[str, float]:
    """Its output and its seconds."""
    Path(folder, "matrix.yaml").write_text(json.dumps({"matrix": {"include": [case.cell]}}))
    command, start = [sys.executable, "-m", "cuda_matrix", *arguments], time.monotonic()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    return done.stdout or done.stderr, time.monotonic() - start


def predict(case: Case) -> dict[str, Any]:
    machine = ["--gpu", case.gpu, *(["--driver", case.driver] if case.driver else [])]
    with tempfile.TemporaryDirectory() as folder:
        output = matrix(case, folder, "predict", "--json", *machine)[0]
    if not output.startswith("{"):
        return {"prediction": "refused", "reason": output.strip()}
    return json.loads(output)["cells"][0]


def score(cases: list[Case]) -> None:
    tally: Counter[str] = Counter()
    right = 0
    for case in cases:
        cell = predict(case)
        is_right = cell["prediction"] in (("native",) if case.works else ("jit", "cannot-run"))
        outcome = f"{'works' if case.works else 'fails'}, predicted {cell['prediction']}"
        tally[outcome] += 1
        right += is_right
        print(f"{'' if is_right else 'MISS '}{case.name}: {outcome}. {cell['reason']}", flush=True)
    print(*(f"{count:3} {outcome}" for outcome, count in sorted(tally.items())), sep="\n")
    print(f"{right} of {len(cases)} right")


def measure() -> None:
    for cell in TIMED:
        case, asked = Case("", cell, "RTX 4090", None), ("predict", "--gpu", "RTX 4090")
        with tempfile.TemporaryDirectory() as folder:
            cache = {"MATRIX_CACHE_DIR": f"{folder}/cache"}
            cold = matrix(case, folder, *asked, **cache)[1]
            read = len(list(Path(folder).glob("cache/contents/*")))
            matrix(case, folder, "lock", **cache)
            warm = sorted(matrix(case, folder, *asked, **cache)[1] for _ in range(5))[2]
        print(f"{cell}: {cold:.1f} s cold, {warm:.1f} s locked, {read} downloaded", flush=True)


def main(*arguments: str) -> None:
    if arguments == ("--time",):
        measure()
    else:
        score(list(listed(Path(arguments[0]))) if arguments else [*published(), *REPORTED])


if __name__ == "__main__":
    main(*sys.argv[1:])
