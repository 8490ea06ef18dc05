"""Turns the UUIDs in CUDA_VISIBLE_DEVICES into this machine's or container's own numbers.

A UUID is the same everywhere, but PyTorch 1.13 counts no device for one, and many programs parse
the variable as numbers.
"""

import json
import os
import subprocess
import sys
from typing import Dict, Optional

from matrix_probes.child import PROBES

VISIBLE = "CUDA_VISIBLE_DEVICES"
PATIENCE_SECONDS = 30


class Ordinals:
    def __init__(self) -> None:
        """The driver is asked in a process of its own, while the caller goes on."""
        self._numbers: Dict[str, str] = {}
        self._asking: Optional["subprocess.Popen[bytes]"] = None
        if "GPU-" in os.environ.get(VISIBLE, ""):
            self._asking = subprocess.Popen(
                [sys.executable, PROBES, "devices"],
                env={name: value for name, value in os.environ.items() if name != VISIBLE},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )

    def of(self, visible: str) -> str:
        """Unchanged unless all of them have a number. A MIG instance has none."""
        if self._asking:
            try:
                answer = self._asking.communicate(timeout=PATIENCE_SECONDS)[0]
                gpus = json.loads(answer.splitlines()[-1].decode())["gpus"]
            except (subprocess.TimeoutExpired, LookupError, ValueError):
                self._asking.kill()
                gpus = []
            self._asking = None
            if all(gpu["uuid"].startswith("GPU-") for gpu in gpus):
                self._numbers = {gpu["uuid"]: str(number) for number, gpu in enumerate(gpus)}
        numbers = [self._numbers.get(uuid, "") for uuid in visible.split(",")]
        return ",".join(numbers) if all(numbers) else visible
