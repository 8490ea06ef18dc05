"""What the probes of one worker share."""

from typing import Any, Callable, Dict, TypeVar, cast

from matrix_probes.inventory import Inventory
from matrix_probes.protocol import Json

T = TypeVar("T")


class Bench:
    def __init__(self, settings: Json) -> None:
        self.settings = settings
        self.inventory = Inventory(settings["library_pattern"])
        # What the current probe has measured; sent with its outcome, whatever that is.
        self.facts: Json = {}
        self._tools: Dict[Any, Any] = {}

    def precision(self, dtype: str) -> str:
        """What a matmul in `dtype` is held to. The user's variables may switch TF32 on."""
        return "tf32" if dtype == "float32" and self.settings["tf32"] else dtype

    def get(self, make: Callable[["Bench"], T]) -> T:
        """A library or handle, made on first use, so that any step can open a new process."""
        if make not in self._tools:
            self._tools[make] = make(self)
        return cast(T, self._tools[make])
