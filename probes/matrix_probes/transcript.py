"""What one step prints, passed on in bounded amounts: its beginning and its end."""

import codecs
import re
import sys

from matrix_probes.protocol import send

HEAD_BYTES = 1 << 20
TAIL_BYTES = 1 << 16
EVIDENCE_BYTES = 8000


class Transcript:
    def __init__(self) -> None:
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.seen = 0
        self.sent = 0
        self.tail = b""

    def add(self, data: bytes) -> None:
        self.seen += len(data)
        self.tail = (self.tail + data)[-TAIL_BYTES:]
        if data and self.sent < HEAD_BYTES:
            self.sent += len(data)
            send(sys.stdout, "log", text=self.decoder.decode(data))

    def close(self) -> str:
        """Sends what was held back, and returns the last lines as evidence for a failure."""
        held = self.seen - self.sent
        if held > TAIL_BYTES:
            send(sys.stdout, "log", text=f"\n[{held - TAIL_BYTES} bytes left out]\n")
        if held:
            send(sys.stdout, "log", text=self.tail[-held:].decode("utf-8", "replace"))
        evidence = self.tail[-EVIDENCE_BYTES:].decode("utf-8", "replace")
        # From a whole word on, since half of a secret could no longer be told.
        return re.sub(r"^\S*", "", evidence) if self.seen > EVIDENCE_BYTES else evidence
