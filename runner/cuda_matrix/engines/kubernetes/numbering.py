"""Numbers on a pod's lines, which show whether its log is whole.

A node rotates logs and serves only the newest part. With the line of a failed probe gone, the rest
would read as a pass. The numbers also let a broken connection go on where it stopped.
"""

import re
from collections.abc import Sequence

from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError

# The pod's first process, on Python 3.6 or newer. As that, it ignores signals that it has no
# handler for. Each line is `NUMBER|text`, and the last is `NUMBER.`.
PROGRAM = """\
import sys
sys.path = list(filter(None, sys.path))  # not the working folder, which may be the project
import os, signal, subprocess
signal.signal(signal.SIGTERM, lambda *_: os._exit(143))
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
out, count = sys.stdout.buffer, 0
for count, line in enumerate(filter(bytes.strip, child.stdout), 1):
    out.write(b"%d|%s\\n" % (count, line.rstrip(b"\\n")))
    out.flush()
status = child.wait()
out.write(b"%d.\\n" % (count + 1))
sys.exit(status if status >= 0 else 128 - status)
"""
NUMBERED = re.compile(r"([0-9]{1,12})(?:\|(.*)|\.)", re.DOTALL)


def command(python: str, inner: Sequence[str]) -> list[str]:
    return [python, "-S", "-c", PROGRAM, *inner]


class Count:
    """Lets each line through once and in order, however often the log is read from its start."""

    def __init__(self) -> None:
        self.seen = 0
        self.ended = False

    def take(self, line: str) -> str | None:
        match = NUMBERED.fullmatch(line)
        # Anything else is the loader's or the kubelet's. A line cut by rotation leaves a gap.
        if not match or int(match[1]) <= self.seen:
            return None
        if int(match[1]) > self.seen + 1:
            raise InfrastructureError(
                Cause.ENGINE,
                "Part of the pod's log is gone: its node rotated it before it was read.",
                "Run again. If it recurs, print less, or raise the kubelet's containerLogMaxSize.",
            )
        self.seen += 1
        self.ended = match[2] is None
        return match[2]
