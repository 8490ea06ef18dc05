"""One probe, as it declares itself."""

from typing import Callable, Optional, Sequence

from matrix_probes.protocol import Json


class Step:
    """`run(bench, **arguments)` gives the detail of an `ok`, or raises.

    The steps that it `needs` run before it, and it is skipped unless they all ended well.
    """

    def __init__(
        self,
        name: str,
        stage: str,
        run: Callable[..., str],
        needs: Sequence["Step"] = (),
        arguments: Optional[Json] = None,
        on_gpu: bool = True,
        loads_code: bool = False,
        timeout: Optional[float] = None,
    ) -> None:
        self.name, self.needs = name, needs
        # Without a GPU it is left out, though not the steps that it needs.
        self.on_gpu = on_gpu
        # As the supervisor and the worker take it.
        self.order: Json = {
            "name": name,
            "stage": stage,
            "call": f"{run.__module__}:{run.__name__}",
            "needs": [step.name for step in needs],
            "arguments": arguments or {},
            # It may load GPU code, which takes minutes if the driver has to compile it.
            "loads_code": loads_code,
            "timeout": timeout,
        }


def is_wanted(settings: Json, multiplications: int) -> bool:
    """Whether one of our own cases is within the size that the plan allows."""
    return settings["largest_case"] is None or multiplications <= settings["largest_case"]
