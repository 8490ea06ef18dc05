"""This machine's driver and GPUs."""

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cuda_matrix.model.host import Gpu, Host
from cuda_matrix.support import assets, cancellation
from cuda_matrix.support.errors import UsageError

SURVEY_SECONDS = 120
WSL_DEVICE = Path("/dev/dxg")


def survey(all_gpus: bool = False) -> Host:
    with begin_survey(all_gpus) as wait:
        return wait()


@contextlib.contextmanager
def begin_survey(all_gpus: bool = False) -> Iterator[Callable[[], Host]]:
    """Asks the driver from another process, since a broken one can crash or hang its caller.

    Gives the wait for the answer, which takes a driver up to seconds.
    """
    variables = dict(os.environ)
    if all_gpus:
        variables.pop("CUDA_VISIBLE_DEVICES", None)
    if "CUDA_VISIBLE_DEVICES" not in variables:
        variables.setdefault("CUDA_DEVICE_ORDER", "PCI_BUS_ID")  # nvidia-smi's numbering
    process = subprocess.Popen(
        [sys.executable, "-B", "-S", str(assets.PROBES), "devices"],
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )

    def wait() -> Host:
        try:
            with cancellation.on_cancel(process.kill):
                output, _ = process.communicate(timeout=SURVEY_SECONDS)
        except subprocess.TimeoutExpired:
            return Host(fault=f"the driver did not answer within {SURVEY_SECONDS} s")
        if status := process.returncode:
            return Host(fault=f"the process that asked the driver ended with status {status}")
        return from_survey(json.loads(output.splitlines()[-1]))

    try:
        yield wait
    finally:
        process.kill()
        # One that is stuck inside the driver cannot be killed.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=1)


def from_survey(found: dict[str, Any]) -> Host:
    return Host(
        gpus=tuple(Gpu(index=index, **gpu) for index, gpu in enumerate(found["gpus"])),
        driver=found["version"],
        cuda=found["cuda"],
        library=Path(found["library"]) if found["library"] else None,
        fault=found["fault"],
    )


def select(host: Host, wanted: Sequence[str | int]) -> Host:
    """The host with only the GPUs that are named, as a list or with commas between."""
    choices = [str(x).strip() for x in (wanted.split(",") if isinstance(wanted, str) else wanted)]
    if "all" in choices:
        return host
    chosen: dict[Gpu, None] = {}
    for choice in choices:
        found = [gpu for gpu in host.gpus if gpu.goes_by(choice)]
        if len(found) != 1:
            listing = "".join(f"\n  {gpu.index}  {gpu.name}  {gpu.uuid}" for gpu in host.gpus)
            count = "more than one GPU" if found else "no GPU"
            visible = f"Visible here:{listing}" if listing else "None is visible here."
            raise UsageError(f"--gpus: '{choice}' names {count}. {visible}")
        chosen[found[0]] = None
    return replace(host, gpus=tuple(chosen))
