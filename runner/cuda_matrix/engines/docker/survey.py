"""The driver and GPUs of a remote daemon's machine, as a container there finds them."""

import _ctypes
import contextlib
import json
import platform
import re
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

from docker.errors import APIError
from docker.types import DeviceRequest

from cuda_matrix.engines import common
from cuda_matrix.engines.build import host_files
from cuda_matrix.engines.build.archive import Archive, tree
from cuda_matrix.engines.docker import gpu, terminal
from cuda_matrix.engines.docker.container import SITE
from cuda_matrix.engines.docker.daemon import Daemon, asking, explanation
from cuda_matrix.engines.docker.gpu import Passthrough
from cuda_matrix.engines.docker.images import ARCHITECTURE, Image, Images
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError, tool_error
from cuda_matrix.model.host import Host
from cuda_matrix.support import assets
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.text import shorten
from cuda_matrix.system import devices

PYTHON = Path(sys.executable).resolve()
NOT_NEEDED = (
    *host_files.PACKAGE_FOLDERS,
    *("__pycache__", "test", "idlelib", "tkinter"),
    *("ensurepip", "lib2to3", "pydoc_data"),
)
# The daemon has no such way of passing a GPU, as opposed to one that failed.
NOT_SET_UP = re.compile(r"could not select device driver|unresolvable CDI|CDI device.*not found")


def remote_host(daemon: Daemon, images: Images, progress: Progress) -> Host:
    """Raises InfrastructureError if the daemon cannot run our images."""
    theirs = daemon.info.get("Architecture")
    if theirs not in (platform.machine(), ARCHITECTURE):
        reason = f"The daemon's machine is {theirs}, and images made here are {platform.machine()}."
        raise InfrastructureError(
            Cause.ENGINE, reason, "Run this tool on a machine of the daemon's kind."
        )
    with asking("Asking the daemon's machine for its GPUs"):
        files = _python()
        image = images.add(images.host_base, "this tool's Python", files.stamp(), lambda: files)
        everything = DeviceRequest(count=-1, capabilities=[["gpu"]])
        ways = [replace(gpu.toolkit(()), requests=[everything])] * (not daemon.is_podman)
        refusals = []
        for way in [*ways, gpu.cdi()]:
            try:
                found = devices.from_survey(json.loads(_ask(daemon, image, way)))
            except APIError as error:
                refusals.append(explanation(error))
            else:
                if found.library:
                    # Where the driver's files lie there means nothing here.
                    return replace(found, library=None)
    if failures := [text for text in refusals if not NOT_SET_UP.search(text)]:
        return Host(fault=shorten(" ".join(failures[0].split()), 400))
    needs = (
        "CDI, in Podman 5.4 or newer" if daemon.is_podman else "the NVIDIA container toolkit or CDI"
    )
    progress.say(f"The daemon passed in no GPU. From another machine that takes {needs}.")
    return Host()


def _python() -> Archive:
    """Our own interpreter, so that asking needs no download."""
    library = Path(sysconfig.get_path("stdlib")).resolve()
    skip = [*NOT_NEEDED, *(path.name for path in library.glob("config-*"))]
    extensions = [_ctypes.__file__] if hasattr(_ctypes, "__file__") else []
    return Archive(
        [
            *host_files.with_libraries([PYTHON, *extensions]),
            *tree(library, str(library), skip),
            *tree(assets.PROBES, SITE.probes, skip),
        ]
    )


def _ask(daemon: Daemon, image: Image, way: Passthrough) -> str:
    api = daemon.api
    container = daemon.create(
        image.id,
        command=[str(PYTHON), "-B", "-S", SITE.probes, "devices"],
        environment=way.variables | {"CUDA_DEVICE_ORDER": "PCI_BUS_ID"},
        host_config=api.create_host_config(
            network_mode="none", cap_drop=["ALL"], read_only=True, device_requests=way.requests
        ),
    )
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(daemon.remove, container)
        cleanup.callback(terminal.close, socket := api.attach_socket(container))
        api.start(container)
        lines = list(common.lines(terminal.output(socket)))
    if lines and '"event": "devices"' in lines[-1]:
        return lines[-1]
    said = " ".join(lines[-3:]) or "nothing came back"
    advice = "Check nvidia-smi on the daemon's machine."
    raise tool_error(Cause.ENGINE, "Asking the daemon's machine for its GPUs failed", said, advice)
