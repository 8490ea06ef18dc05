"""Holds `matrix inspect` to NVIDIA's cuobjdump on real libraries, and times both.

    .venv/bin/python benchmarks/inspect_binaries.py --cuobjdump NEW --cuobjdump OLD PATH...

A PATH is a binary or a folder. No one cuobjdump reads every release, so the first that reads a file
to its end is used. Both tools run as whole commands, on files that are in the page cache.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.system.binaries import survey

HEADER = re.compile(r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)")


@dataclass(frozen=True)
class Timed:
    done: subprocess.CompletedProcess[str]
    seconds: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s ({self.cpu:5.2f} CPU)"


def timed(*command: str) -> Timed:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, before = time.perf_counter(), cpu()
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return Timed(done, time.perf_counter() - start, cpu() - before)


def warm(path: str) -> None:
    with open(path, "rb") as file:
        while file.read(1 << 24):
            pass


def compare(path: str, programs: list[str]) -> str:
    warm(path)
    ours = timed(sys.executable, "-m", "cuda_matrix", "inspect", "--json", path)
    (listed,) = json.loads(ours.done.stdout)["files"]
    for program in programs:
        theirs = timed(program, "-all", path)
        if theirs.done.returncode == 0 or "does not contain device code" in theirs.done.stderr:
            break
    else:
        print(f"unread   {path}: {theirs.done.stderr.strip()}")
        return "unread"
    headers = HEADER.findall(theirs.done.stdout)
    expected = {f"{'sm' if kind == 'elf' else 'compute'}_{name}" for kind, name in headers}
    difference = expected ^ {*listed["sass"], *listed["ptx"]}
    outcome = "differs" if difference else "equal" if expected else "no code"
    print(f"{outcome:8} ours {ours}  cuobjdump {theirs}  {path}", *sorted(difference), flush=True)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuobjdump", action="append", required=True)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+")
    options = parser.parse_args()
    # Also NVIDIA's libraries in which we see no code, so that a miss would show.
    files = {
        os.stat(binary.path).st_ino: binary.path
        for path in options.paths
        for binary in survey.of(path).binaries
        if binary.units or Path(binary.path).name.startswith(("libcu", "libnv"))
    }
    outcomes = [compare(path, options.cuobjdump) for path in files.values()]
    print(", ".join(f"{outcomes.count(kind)} {kind}" for kind in sorted(set(outcomes))))
    return "differs" in outcomes


if __name__ == "__main__":
    sys.exit(main())
