"""Why CUDA sees no GPU on a machine that may have one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from cuda_matrix.model.finding import Finding
from cuda_matrix.model.host import Host
from cuda_matrix.system import devices as hosts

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
    gpus = hosts.begin_survey(all_gpus=True)().gpus
    if not gpus:
        return None
    listing = ", ".join(f"{gpu.index} ({gpu.name})" for gpu in gpus)
    return _not_visible(
        f"CUDA_VISIBLE_DEVICES is '{value}', which hides every GPU.",
        f"Unset it, or set it to one of: {listing}. Under a scheduler, ask for a GPU.",
    )


def _stub(host: Host) -> Finding | None:
    if host.library is None or "stubs" not in host.library.parts:
        return None
    return _broken(
        f"The libcuda that loads is the toolkit's stub for linking, {host.library}.",
        "Take its folder out of LD_LIBRARY_PATH and the loader's configuration.",
    )


def _from_devices(host: Host) -> Finding | None:
    nodes = sorted((ROOT / "dev").glob("nvidia[0-9]*"))
    if nodes and host.library is None:
        return _broken(
            f"There is a {nodes[0]}, and the loader cannot find the driver's libcuda.so.1.",
            "Install the driver's compute libraries, or add their folder to LD_LIBRARY_PATH. In a "
            "container, NVIDIA_DRIVER_CAPABILITIES must include `compute`.",
        )
    if nodes and not any(os.access(node, os.R_OK | os.W_OK) for node in nodes):
        advice = "Join the group that owns it, often `video`."
        return _not_visible(f"This user may not open {nodes[0]}.", advice)
    if not any(_cards()):
        return None
    if any((ROOT / mark).exists() for mark in CONTAINER_MARKS):
        return _not_visible(
            "The machine has an NVIDIA GPU, and this container was not given it.",
            "Start the container with `--gpus all`, or ask for nvidia.com/gpu.",
        )
    if not (ROOT / "proc/driver/nvidia/version").exists():
        return _broken(
            "The machine has an NVIDIA GPU, and NVIDIA's kernel module is not loaded.",
            "Install the driver, or rebuild it for this kernel. `modprobe nvidia` says what fails.",
        )
    return _not_visible(
        "The kernel module is loaded, and CUDA finds no GPU.",
        "Ask your scheduler for one. If nvidia-smi lists none, look for NVRM lines in dmesg.",
    )


def _cards() -> Iterator[bool]:
    for device in (ROOT / "sys/bus/pci/devices").glob("*"):
        with contextlib.suppress(OSError):
            vendor, kind = ((device / name).read_text() for name in ("vendor", "class"))
            yield vendor.strip() == NVIDIA and kind.startswith(DISPLAY_CLASS)


def _not_visible(reason: str, advice: str) -> Finding:
    return Finding("untested", "gpu-not-visible", reason, advice)


def _broken(reason: str, advice: str) -> Finding:
    return Finding("error", "driver-broken", reason, advice)
