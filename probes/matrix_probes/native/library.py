"""A loaded library whose calls are checked."""

import ctypes
from typing import Any, Optional

from matrix_probes import locate
from matrix_probes.bench import Bench
from matrix_probes.inventory import version_of
from matrix_probes.protocol import Failed, Skipped


class Library:
    def __init__(self, bench: Bench, name: str, beside: Optional[str] = None) -> None:
        path = locate.find(name, bench.settings, beside)
        if path is None:
            if name in bench.settings["required"]:
                raise Failed(f"lib{name}.so: no such library is within reach", "no-library")
            raise Skipped(f"there is no lib{name} to load by itself")
        self.path = path
        # Global, so that a family's other members find this copy by its soname.
        self.dll = ctypes.CDLL(path, mode=ctypes.RTLD_GLOBAL)
        self.version = version_of(name, path)
        self.major = int((self.version or "0").split(".")[0])

    def call(self, function: str, *arguments: Any) -> None:
        status = getattr(self.dll, function)(*arguments)
        if status != 0:
            raise Failed(f"{function} returned {self.status_name(status)} ({status})")

    def create(self, function: str) -> ctypes.c_void_p:
        """Calls a function that fills in a handle."""
        handle = ctypes.c_void_p()
        self.call(function, ctypes.byref(handle))
        return handle

    def text(self, function: str, status: int) -> str:
        call = getattr(self.dll, function)
        call.restype = ctypes.c_char_p
        return str((call(status) or b"an unknown status").decode())

    def status_name(self, status: int) -> str:
        raise NotImplementedError
