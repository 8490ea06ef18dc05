"""Other programs, run so that they end when the command does."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cuda_matrix.support import cancellation


@contextlib.contextmanager
def started(
    command: Sequence[str], variables: Mapping[str, str], folder: str | Path
) -> Iterator["subprocess.Popen[str]"]:
    """In a process group of its own, so that what it starts can be ended with it."""

    def kill() -> None:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

    with (
        subprocess.Popen(
            command,
            env=variables,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            start_new_session=True,
        ) as process,
        cancellation.on_cancel(kill),
    ):
        yield process


def run(
    command: Sequence[str], variables: Mapping[str, str], folder: str | Path
) -> "subprocess.CompletedProcess[str]":
    with started(command, variables, folder) as process:
        output, complaints = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, output, complaints)
