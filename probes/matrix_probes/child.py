"""One worker process, as the supervisor sees it."""

import contextlib
import json
import os
import select
import signal
import subprocess
from typing import Dict, List, Tuple

from matrix_probes.protocol import Json

PROBES = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PIPE_BYTES = 1 << 16


class Child:
    """Events have a pipe of their own, so that nothing a library prints can be taken for one."""

    def __init__(self, python: str, variables: Dict[str, str], settings: Json) -> None:
        self.events, events_end = os.pipe()
        self.output, output_end = os.pipe()
        orders_end, self.orders = os.pipe()
        self.open = [self.events, self.output]
        self.pending = b""
        self.process = subprocess.Popen(
            [python, PROBES, "work", str(events_end)],
            stdin=orders_end,
            stdout=output_end,
            stderr=output_end,
            pass_fds=[events_end],
            env=dict(os.environ, **variables),
            start_new_session=True,
        )
        for end in (events_end, output_end, orders_end):
            os.close(end)
        self.order(settings)

    def order(self, message: Json) -> None:
        # A worker that has died is noticed by the next read.
        with contextlib.suppress(BrokenPipeError):
            os.write(self.orders, json.dumps(message).encode() + b"\n")

    def read(self, seconds: float) -> Tuple[List[Json], bytes]:
        """The events and the output that arrive within `seconds`."""
        output = b""
        if self._ready(self.open, seconds):
            self.pending += self._take(self.events)
            # Read second, so that all that was printed before an event comes with it.
            output = self._take(self.output)
        *lines, self.pending = self.pending.split(b"\n")
        return [json.loads(line.decode()) for line in lines if line], output

    def is_gone(self) -> bool:
        """Whether the worker has ended and all its events have been read."""
        if self.process.poll() is None:
            return False
        return self.events not in self.open or not self._ready([self.events], 0)

    def exit_reason(self) -> Json:
        status = self.process.returncode
        if status >= 0:
            return {"outcome": "crashed", "detail": f"the process exited with status {status}"}
        name = signal_name(-status)
        return {
            "outcome": "crashed",
            "detail": f"the process died of {name}",
            "facts": {"signal": name},
            "problem": "killed" if name == "SIGKILL" else None,
        }

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        # A process stuck inside the driver cannot be killed; the probes must still go on.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=20)
        for end in (self.events, self.output, self.orders):
            os.close(end)

    def _take(self, pipe: int) -> bytes:
        if pipe not in self.open or not self._ready([pipe], 0):
            return b""
        data = os.read(pipe, PIPE_BYTES)
        if not data:
            self.open.remove(pipe)
        return data

    @staticmethod
    def _ready(pipes: List[int], seconds: float) -> bool:
        return bool(select.select(pipes, [], [], seconds)[0])


def signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"signal {number}"
