"""The probes' command line. Each mode imports only what it needs, since NumPy may be absent."""

import json
import sys
from typing import List

from matrix_probes.protocol import send


def main(arguments: List[str]) -> None:
    mode = arguments[0]
    if mode == "run":
        from matrix_probes.supervisor import Supervisor

        Supervisor(json.loads(arguments[1])).run()
    elif mode == "work":
        from matrix_probes.worker import work

        work(int(arguments[1]))
    elif mode == "describe":
        from matrix_probes.interpreter import describe

        send(sys.stdout, "interpreter", **describe())
    elif mode == "devices":
        from matrix_probes.native.driver import survey

        send(sys.stdout, "devices", **survey())
    else:
        sys.exit(f"unknown mode {mode!r}")
