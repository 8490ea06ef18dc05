"""A loaded library whose calls are checked."""

import ctypes
from typing import Any, Optional

from matrix_probes.bench import Bench
from matrix_probes.inventory import version_of
from matrix_probes.protocol import Failed, Skipped


class Library:
    def __init__(self, bench: Bench, name: str, path: Optional[str]) -> None:
        if path is None:
            if name in bench.settings["required"]:
                raise Failed(f"lib{name}.so: no such library is within reach", "no-library")
            raise Skipped(f"there is no lib{name} to load by itself")
        self.name = name
        self.path = path
        # Global, so that a family's other members find this copy by its soname.
        self.dll = ctypes.CDLL(path, mode=ctypes.RTLD_GLOBAL)
        self.version = version_of(name, path)
        self.major = int((self.version or "0").split(".")[0])

    def call(self, function: str, *arguments: Any) -> None:
        self.check(function, getattr(self.dll, function)(*arguments))

    def check(self, function: str, status: int) -> None:
        if status != 0:
            raise Failed(f"{function} returned {self.status_name(status)} ({status})")

    def require(self, *functions: str) -> None:
        for function in functions:
            if not hasattr(self.dll, function):
                raise Skipped(f"lib{self.name} {self.version} has no {function}")

    def create(self, function: str, *arguments: Any) -> ctypes.c_void_p:
        """Calls a function that fills in a handle."""
        handle = ctypes.c_void_p()
        self.call(function, ctypes.byref(handle), *arguments)
        return handle

    def size(self, function: str, *arguments: Any) -> ctypes.c_size_t:
        """Calls a function whose last argument is a size to fill in."""
        size = ctypes.c_size_t()
        self.call(function, *arguments, ctypes.byref(size))
        return size

    def text(self, function: str, status: int) -> str:
        call = getattr(self.dll, function)
        call.restype = ctypes.c_char_p
        return str((call(status) or b"an unknown status").decode())

    def status_name(self, status: int) -> str:
        raise NotImplementedError


def scalar(value: float) -> Any:
    return ctypes.byref(ctypes.c_float(value))


def array(*values: int) -> Any:
    return (ctypes.c_int * len(values))(*values)
