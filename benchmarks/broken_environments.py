"""`matrix check` against ordinary jobs, in environments that are broken as users' get broken.

    python -m benchmarks.broken_environments PARTS PYTHON... [--without GLOB] [--only TEXT]

Each PYTHON is the interpreter of a healthy environment, which is only read. It serves the cases of
the frameworks that it has. The cases are for a Hopper GPU, and need nvcc. PARTS is a folder with:

    cudnn/                  another release of cuDNN 9
    old/bin/ptxas           one that does not know the GPU
    torchvision-*.whl       built for another torch; torchaudio-*.whl likewise

The job is the truth. Where it fails, a pass with nothing missing is a miss. Where nothing was
broken, any other verdict is a false alarm.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path

from tabulate import tabulate

from benchmarks.breakages import BROKEN, HEALTHY, JOBS, Mirror
from cuda_matrix.install.links import link_tree

# These find NVIDIA's libraries from where their own files lie, or are broken by some case.
FILE_BY_FILE = ("nvidia", "torch", "torchvision", "triton", "jax_", "jaxlib", "cupy", "tensorflow")
SHARING = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "TF_FORCE_GPU_ALLOW_GROWTH": "true"}


def site_of(python):
    code = "import sysconfig; print(sysconfig.get_path('purelib'))"
    return Path(subprocess.check_output([python, "-c", code], text=True).strip())


def mirror(python, folder, options):
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    site = site_of(folder / "bin/python")
    for entry in site_of(python).iterdir():
        if any(fnmatch(entry.name, glob) for glob in options.without):
            continue
        if entry.is_dir() and entry.name.startswith(FILE_BY_FILE):
            link_tree(entry, site / entry.name, os.symlink)
        else:
            (site / entry.name).symlink_to(entry)
    caches = {name: str(folder / name) for name in ("HOME", "TMPDIR", "MATRIX_CACHE_DIR")}
    for path in caches.values():
        os.mkdir(path)
    return Mirror(site, options.parts.resolve(), os.environ | SHARING | caches)


def attempt(case, python, options):
    wrong, job, breaks = case
    with tempfile.TemporaryDirectory() as name:
        env, inside = mirror(python, Path(name), options), f"{name}/bin/python"
        breaks(env)
        variables = {key: value for key, value in env.variables.items() if value}
        how = {"env": variables, "capture_output": True, "text": True, "cwd": name}
        ran = subprocess.run([inside, "-B", "-c", JOBS[job]], **how)
        check = ["check", "--json", "--python", inside, "--framework", job.split()[0]]
        checked = subprocess.run([sys.executable, "-m", "cuda_matrix", *check], **how)
    (result,) = json.loads(checked.stdout)["cells"]
    missing = [feature for feature, state in result["features"].items() if state == "missing"]
    is_plain = result["verdict"] == "pass" and not missing
    said = f"{result['verdict']} ({result['cause']})"
    if result["verdict"] == "pass":
        said = f"pass without {', '.join(missing)}" if missing else "pass"
    mistake = "miss" if ran.returncode and is_plain else ""
    mistake = "false alarm" if case in HEALTHY and not is_plain else mistake
    row = [wrong, job, "fails" if ran.returncode else "works", said, mistake]
    if options.log:
        entry = {"row": row, "job": ran.stderr[-2000:], "result": result}
        with options.log.open("a") as log:
            log.write(json.dumps(entry) + "\n")
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", type=Path)
    parser.add_argument("pythons", nargs="+")
    parser.add_argument("--without", action="append", default=[], help="leave this out of each")
    parser.add_argument("--only", action="append", default=[], help="the cases with this text")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)) // 2)
    parser.add_argument("--log", type=Path, help="for each job's error and each result")
    options = parser.parse_args()
    sites = {python: site_of(python) for python in options.pythons}
    with ThreadPoolExecutor(options.jobs) as pool:
        started = [
            pool.submit(attempt, case, python, options)
            for case in HEALTHY + BROKEN
            for python in [p for p in sites if (sites[p] / case[1].split()[0]).exists()][:1]
            if any(text in f"{case[0]} {case[1]}" for text in options.only or [""])
        ]
    rows = [future.result() for future in started]
    print(tabulate(rows, ["what is wrong", "job", "the job", "matrix check", ""], "github"))
    failed, mistakes = sum(row[2] == "fails" for row in rows), [row[4] for row in rows]
    print(f"\n{failed} jobs failed, and {mistakes.count('miss')} of those were missed.")
    print(f"{mistakes.count('false alarm')} false alarms.")
    return any(mistakes)


if __name__ == "__main__":
    sys.exit(main())
