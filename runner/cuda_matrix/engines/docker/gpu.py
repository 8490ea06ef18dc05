"""The ways to get a GPU into a container."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from docker.types import DeviceRequest, Mount

from cuda_matrix.model.host import Gpu, Host
from cuda_matrix.system.devices import WSL_DEVICE

DRIVER_FOLDER = "/matrix/driver"
DEVICES = Path("/dev")
WSL = Path("/usr/lib/wsl")


@dataclass(frozen=True)
class Passthrough:
    name: str
    requests: list[DeviceRequest] = field(default_factory=list)
    devices: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    mounts: list[Mount] = field(default_factory=list)
    library_folder: str | None = None
    variables: dict[str, str] = field(default_factory=dict)


# An image may ask for every GPU, and a daemon's default runtime may oblige.
NO_GPU = Passthrough("none", variables={"NVIDIA_VISIBLE_DEVICES": "void"})


def toolkit(gpus: Sequence[Gpu]) -> Passthrough:
    request = DeviceRequest(device_ids=[gpu.uuid for gpu in gpus], capabilities=[["gpu"]])
    variables = {"NVIDIA_DRIVER_CAPABILITIES": "compute,utility"}
    return Passthrough("the NVIDIA container toolkit", requests=[request], variables=variables)


def cdi() -> Passthrough:
    # `all` is the one name that every specification has. CUDA_VISIBLE_DEVICES narrows it.
    request = DeviceRequest(driver="cdi", device_ids=["nvidia.com/gpu=all"])
    return Passthrough("CDI", requests=[request], variables=NO_GPU.variables)


def device_nodes(host: Host) -> Passthrough:
    """What the toolkit would do, done by hand."""
    if WSL_DEVICE.exists():
        # WSL2's libcuda is a stub, which finds the real driver in the Windows store beside it.
        nodes, folder = [WSL_DEVICE], str(WSL / "lib")
        files = {str(WSL): WSL}
    else:
        nodes = sorted([*DEVICES.glob("nvidia*"), *DEVICES.glob("nvidia-caps/*")])
        nodes, folder = [node for node in nodes if not node.is_dir()], DRIVER_FOLDER
        files = {f"{folder}/{name}": path for name, path in host.driver_files().items()}
    return Passthrough(
        "device nodes",
        devices=list(map(str, nodes)),
        # Some distributions give the nodes to a group such as `video`.
        groups=sorted({str(node.stat().st_gid) for node in nodes} - {"0"}),
        mounts=[
            Mount(there, str(here), type="bind", read_only=True) for there, here in files.items()
        ],
        library_folder=folder,
        variables=NO_GPU.variables,
    )
