"""What every engine does alike: a cell's variables, its private folders, and reading its output."""

import contextlib
import getpass
import os
import queue
import threading
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cuda_matrix.model.engine import OUT, Launch, Site
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support import cancellation, versions
from cuda_matrix.support.hashing import digest

# All that a cell inherits from the caller. These tune for the CPU, and choose no library.
INHERITED = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS")
# The probes' supervisor speaks every few seconds, whatever its workers do.
SILENCE_SECONDS = 180
LONGEST_LINE = 1 << 24


def variables(
    environment: Environment,
    site: Site,
    launch: Launch,
    of_image: Mapping[str, str],
    driver: str | None,
) -> dict[str, str]:
    """`driver` is the folder of the driver's libraries, if the engine supplies them itself."""
    found = {
        "LANG": "C.UTF-8",
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **environment.variables(site.prefix, of_image),
        "USER": _user(),
        "HOME": site.home,
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONUNBUFFERED": "1",
        "CUDA_CACHE_PATH": site.jit_cache,
        # The driver's maximum. What does not fit is compiled again on every run.
        "CUDA_CACHE_MAXSIZE": str(4 << 30),
        # By UUID, since indexes differ between the host and a container. The probes number them.
        "CUDA_DEVICE_ORDER": "PCI_BUS_ID",
        "CUDA_VISIBLE_DEVICES": ",".join(gpu.uuid for gpu in launch.gpus),
    }
    if driver and environment.has_compiler:
        # Triton would ask ldconfig, which knows nothing of that folder.
        found["TRITON_LIBCUDA_PATH"] = driver
    if driver:
        found["LD_LIBRARY_PATH"] = ":".join(filter(None, [found.get("LD_LIBRARY_PATH"), driver]))
    return found | {**launch.variables}


def jit_folder(environment: Environment) -> str:
    """The one thing that lasts. The driver keys compiled PTX by content, so cells share it."""
    cuda = environment.label.cuda
    return f"cuda{versions.minor(cuda)}" if cuda else digest(environment.fingerprint)


def lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """A blocking stream as lines. Silence raises InfrastructureError, so no run can hang."""
    arrived: queue.Queue[bytes | Exception | None] = queue.Queue()

    def pump() -> None:
        try:
            for chunk in chunks:
                arrived.put(chunk)
            arrived.put(None)
        except Exception as error:  # noqa: BLE001 - raised again in the reading thread
            arrived.put(error)

    threading.Thread(target=pump, daemon=True).start()
    pending = b""
    while True:
        chunk = _next(arrived)
        if isinstance(chunk, Exception):
            raise chunk
        *whole, pending = (pending[-LONGEST_LINE:] + (b"\n" if chunk is None else chunk)).split(
            b"\n"
        )
        yield from (line.decode(errors="replace") for line in whole if line)
        if chunk is None:
            return


def _next(arrived: queue.Queue[bytes | Exception | None]) -> bytes | Exception | None:
    # Counted, not timed, so that a laptop's sleep is no silence.
    for _ in range(int(SILENCE_SECONDS / cancellation.POLL_SECONDS)):
        cancellation.check()
        with contextlib.suppress(queue.Empty):
            return arrived.get(timeout=cancellation.POLL_SECONDS)
    reason = f"The cell gave no sign of life for {SILENCE_SECONDS} s."
    raise InfrastructureError(Cause.ENGINE, reason, "Check the machine's load, and run again.")


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a uid with no name, as in many CI containers
        return "matrix"


def shared_paths(launch: Launch) -> dict[str, Path]:
    """By the variable that names each."""
    return {**launch.data, **({OUT: launch.out} if launch.out else {})}


def refuse_data(launch: Launch) -> None:
    if launch.data:
        reason = "A check's `data` is on this machine, and the cell runs on another."
        raise InfrastructureError(Cause.ENGINE, reason, "Put it in the configuration's folder.")
