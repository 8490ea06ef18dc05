"""The files that a process uses from outside any folder of installed packages."""

import os
import re
import sys
from typing import Any, List, Sequence, Set

from matrix_probes.inventory import mapped_files

# These come and go, or are looked at by the runner in any case.
PASSED_OVER = re.compile(r"^/(proc|sys|dev|matrix)/|/(site-packages|dist-packages|__pycache__)/")


class Usage:
    def __init__(self) -> None:
        self._opened: Set[str] = set()
        self._told: Set[str] = set()
        self.is_complete = hasattr(sys, "addaudithook")
        if self.is_complete:
            sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: Sequence[Any]) -> None:
        is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if is_read and not isinstance(arguments[0], int):
            self._opened.add(os.path.abspath(os.fsdecode(arguments[0])))

    def news(self) -> List[str]:
        new = {*self._opened.copy(), *mapped_files()} - self._told
        self._told |= new
        return sorted(path for path in new if not PASSED_OVER.search(path))
