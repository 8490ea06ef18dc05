"""Runs one of the user's own commands, and records the CUDA libraries that it loads."""

import os
import re
import shlex
import subprocess
import tempfile
from typing import Iterator

from matrix_probes.bench import Bench
from matrix_probes.child import signal_name
from matrix_probes.native import driver
from matrix_probes.protocol import Failed, Json
from matrix_probes.steps import Step


def steps(
    settings: Json, name: str, run: str, folder: str, timeout: float, needs_gpu: bool
) -> Iterator[Step]:
    needs = [driver.PROBE] if needs_gpu or settings["capability"] else []
    arguments = {"command": run, "folder": folder}
    yield Step(f"check.{name}", "check", execute, needs, arguments, on_gpu=False, timeout=timeout)


def execute(bench: Bench, command: str, folder: str) -> str:
    arguments = ["/bin/sh", "-c", command] if os.path.exists("/bin/sh") else shlex.split(command)
    with tempfile.TemporaryDirectory() as traces:
        # The loader's own trace covers native programs and every process that the command starts.
        variables = dict(os.environ, LD_DEBUG="files", LD_DEBUG_OUTPUT=os.path.join(traces, "ld"))
        status = subprocess.call(arguments, cwd=folder, env=variables, stdin=subprocess.DEVNULL)
        for name in sorted(os.listdir(traces)):
            with open(os.path.join(traces, name), errors="replace") as trace:
                for path in re.findall(r"calling init: (.+)", trace.read()):
                    bench.inventory.add(os.path.realpath(os.path.join(folder, path)))
    if status < 0:
        name = signal_name(-status)
        raise Failed(f"the command died of {name}", "killed" if name == "SIGKILL" else None)
    if status > 0:
        raise Failed(f"the command exited with status {status}")
    return "the command exited with status 0"
