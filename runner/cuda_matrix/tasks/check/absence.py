"""Why CUDA sees no GPU on a machine that may have one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from cuda_matrix.model.enums import Cause, Verdict
from cuda_matrix.model.finding import Finding, Message, message
from cuda_matrix.model.host import Host
from cuda_matrix.system import devices

ROOT = Path("/")
NVIDIA, DISPLAY_CLASS = "0x10de", "0x03"
CONTAINER_MARKS = (".dockerenv", "run/.containerenv", "run/secrets/kubernetes.io")


def explain(host: Host) -> Finding | None:
    """None if nothing suggests that there is a GPU."""
    return _hidden(host) or _stub(host) or _from_devices(host)


def _hidden(host: Host) -> Finding | None:
    value = os.environ.get("CUDA_VISIBLE_DEVICES")
    if value is None or host.library is None:
        return None
    gpus = devices.survey(all_gpus=True).gpus
    if not gpus:
        return None
    listing = ", ".join(f"{gpu.index} ({gpu.name})" for gpu in gpus)
    return _not_visible(message("gpus-hidden", value=value), message("unhide-gpus", gpus=listing))


def _stub(host: Host) -> Finding | None:
    if host.library is None or "stubs" not in host.library.parts:
        return None
    return _broken(message("stub-driver", path=host.library), message("remove-stub"))


def _from_devices(host: Host) -> Finding | None:
    nodes = sorted((ROOT / "dev").glob("nvidia[0-9]*"))
    if nodes and host.library is None:
        return _broken(message("no-libcuda", node=nodes[0]), message("install-libcuda"))
    if nodes and not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        return _not_visible(message("node-forbidden", node=nodes[0]), message("join-group"))
    if not any(_cards()):
        return None
    if any((ROOT / mark).exists() for mark in CONTAINER_MARKS):
        return _not_visible(message("not-in-container"), message("pass-gpus"))
    if not (ROOT / "proc/driver/nvidia/version").exists():
        return _broken(message("no-module"), message("install-driver"))
    return _not_visible(message("no-device"), message("ask-scheduler"))


def _cards() -> Iterator[bool]:
    for device in (ROOT / "sys/bus/pci/devices").glob("*"):
        with contextlib.suppress(OSError):
            vendor, kind = ((device / name).read_text() for name in ("vendor", "class"))
            yield vendor.strip() == NVIDIA and kind.startswith(DISPLAY_CLASS)


def _not_visible(reason: Message, advice: Message) -> Finding:
    return Finding(Verdict.UNTESTED, Cause.GPU_NOT_VISIBLE, reason, advice)


def _broken(reason: Message, advice: Message) -> Finding:
    return Finding(Verdict.ERROR, Cause.DRIVER_BROKEN, reason, advice)
