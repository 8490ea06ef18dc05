"""A step's time limit, which tells PTX compilation from a hang.

A busy CPU proves nothing, since a process that waits for a stuck kernel spins too. A growing JIT
cache does: each growth restarts the clock, up to the limit for compilation.
"""

import contextlib
import os
import time
from typing import Optional

from matrix_probes.protocol import Json

LOOK_EVERY_SECONDS = 0.5
WORTH_SAYING_SECONDS = 3


class Limit:
    def __init__(
        self, seconds: float, jit_seconds: float, jit_cache: Optional[str], expect_jit: bool
    ) -> None:
        self.seconds = seconds
        self.jit_seconds = jit_seconds
        self.jit_cache = jit_cache
        # With no native code, one large module may compile for minutes before it is cached.
        self.expect_jit = expect_jit
        self.started = self.last_look = time.monotonic()
        self.first_growth: Optional[float] = None
        self.last_growth: Optional[float] = None
        self.size = self._cache_size()

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def is_compiling(self) -> bool:
        if time.monotonic() - self.last_look >= LOOK_EVERY_SECONDS:
            self._look()
        # Healthy stacks compile a kernel or two as well, in a moment.
        if self.first_growth and self.last_growth and not self.expect_jit:
            return self.last_growth - self.first_growth > WORTH_SAYING_SECONDS
        return self.expect_jit and self.elapsed() > WORTH_SAYING_SECONDS

    def compiled(self) -> bool:
        """Whether anything was compiled since the step began."""
        self._look()
        return self.last_growth is not None

    def overrun(self) -> Optional[Json]:
        """How the step ends if its time is up, else None."""
        quiet = time.monotonic() - (self.last_growth or self.started)
        if quiet > self.seconds and not self.expect_jit:
            return {"outcome": "timeout", "detail": f"no answer within {self.seconds:g} s"}
        if self.elapsed() > self.jit_seconds and (self.expect_jit or self.last_growth):
            return {
                "outcome": "timeout",
                "detail": f"still compiling PTX after {self.jit_seconds:g} s",
                "problem": "still-compiling",
            }
        return None

    def _look(self) -> None:
        self.last_look = time.monotonic()
        size = self._cache_size()
        if size != self.size:
            self.size, self.last_growth = size, self.last_look
            self.first_growth = self.first_growth or self.last_look

    def _cache_size(self) -> int:
        total = 0
        for folder, _, names in os.walk(self.jit_cache) if self.jit_cache else ():
            for name in names:
                # The driver rewrites its index on a cache hit too.
                if name != "index":
                    with contextlib.suppress(OSError):
                        total += os.stat(os.path.join(folder, name)).st_size
        return total
