"""What cannot be had without the container toolkit or WSL2, against stand-ins."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from docker.errors import APIError

from cuda_matrix.engines.docker import gpu, terminal
from cuda_matrix.engines.docker.container import Container
from cuda_matrix.engines.docker.images import Image
from cuda_matrix.model.engine import Launch
from cuda_matrix.model.environment import Environment, Label
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.host import Gpu, Host

GPU = Gpu("Some GPU", "9.0", "GPU-1234", 0)
NO_TOOLKIT = 'could not select device driver "" with capabilities: [[gpu]]'


def start(monkeypatch, *refusals):
    daemon = MagicMock()
    monkeypatch.setattr(terminal, "close", lambda _: None)
    daemon.api.start.side_effect = [APIError("", explanation=text) for text in refusals] + [None]
    monkeypatch.setattr(terminal, "output", lambda _: [b"ran\n"])
    container = Container(
        *(
            daemon,
            Environment(Label("cublas"), "x"),
            Image("x", {"Id": "x"}),
            [],
            None,
            "/tmp",
            None,
        ),
        passthroughs=lambda gpus: [gpu.toolkit(gpus), gpu.cdi()],
        image="x",
        base=SimpleNamespace(),
        notes=(),
    )
    with container.run(Launch(["true"], [GPU])) as lines:
        assert list(lines) == ["ran"]
    calls = daemon.api.create_host_config.call_args_list
    assert daemon.remove.call_count == len(calls)
    return [call.kwargs["device_requests"][0] for call in calls]


def test_the_toolkit_is_asked_by_uuid_and_then_cdi(monkeypatch):
    toolkit, cdi = start(monkeypatch, NO_TOOLKIT)
    assert (toolkit.device_ids, toolkit.capabilities) == (["GPU-1234"], [["gpu"]])
    assert (cdi.driver, cdi.device_ids) == ("cdi", ["nvidia.com/gpu=all"])


@pytest.mark.parametrize(
    ("refusals", "verdict", "cause"),
    [
        ([NO_TOOLKIT, "unresolvable CDI devices"], "error", "gpu-not-visible"),
        (
            ["nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.8, please"],
            *("fail", "driver-too-old"),
        ),
    ],
)
def test_refusals(monkeypatch, refusals, verdict, cause):
    with pytest.raises(CellError) as setback:
        start(monkeypatch, *refusals)
    assert (setback.value.verdict, setback.value.cause) == (verdict, cause)


def test_by_hand_only_the_driver_s_own_files_are_mounted(tmp_path, monkeypatch):
    for name in (
        "nvidia0",
        "nvidiactl",
        "null",
        "libcuda.so.580.1",
        "libcudart.so.12",
        "libc.so.6",
    ):
        (tmp_path / name).touch()
    monkeypatch.setattr(gpu, "DEVICES", tmp_path)
    monkeypatch.setattr(gpu, "WSL_DEVICE", tmp_path / "dxg")
    way = gpu.device_nodes(Host(library=tmp_path / "libcuda.so.580.1"))
    assert way.devices == [str(tmp_path / "nvidia0"), str(tmp_path / "nvidiactl")]
    assert [mount["Target"] for mount in way.mounts] == [
        *("/matrix/driver/libcuda.so.1", "/matrix/driver/libcuda.so"),
        "/matrix/driver/libcuda.so.580.1",
    ]


def test_wsl2_has_one_device_and_its_own_driver_store(tmp_path, monkeypatch):
    (tmp_path / "dxg").touch()
    monkeypatch.setattr(gpu, "WSL_DEVICE", tmp_path / "dxg")
    way = gpu.device_nodes(Host())
    assert (way.devices, way.library_folder) == ([str(tmp_path / "dxg")], "/usr/lib/wsl/lib")
    assert [(m["Source"], m["Target"]) for m in way.mounts] == [("/usr/lib/wsl", "/usr/lib/wsl")]
