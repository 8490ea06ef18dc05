"""The probes' command line. Each mode imports only what it needs, since NumPy may be absent."""

import json
import os
import pwd
import signal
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

        # Given an image's own HOME, or "" for its user's: start again with what is installed there.
        if arguments[1:] and "PYTHONUSERBASE" not in os.environ:
            os.environ["PYTHONUSERBASE"] = os.path.join(arguments[1] or _home(), ".local")
            os.execv(sys.executable, [sys.executable, *sys.argv])
        send(sys.stdout, "interpreter", **describe())
    elif mode == "devices":
        from matrix_probes.native.driver import survey

        send(sys.stdout, "devices", **survey())
    elif mode == "exec":
        from matrix_probes.ordinals import VISIBLE, Ordinals

        os.environ[VISIBLE] = Ordinals().of(os.environ[VISIBLE])
        # Python ignores it, and that would be inherited.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execv(arguments[1], arguments[1:])
    else:
        sys.exit(f"unknown mode {mode!r}")


def _home() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_dir
    except KeyError:
        return "/"
