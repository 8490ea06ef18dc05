import io
from dataclasses import replace

import pytest

from cuda_matrix.model.environment import Label
from cuda_matrix.support.errors import UsageError
from cuda_matrix.system.binaries import reading
from cuda_matrix.system.binaries.model import Damaged, Unreadable
from cuda_matrix.tasks.predict import rules, tables
from cuda_matrix.tasks.predict.evidence import worst
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.stack import Stack
from tests.support.binaries import fatbin

EVERY_GPU = "sm_50 sm_60 sm_70 sm_80 sm_90 sm_100 sm_120"


@pytest.mark.parametrize(
    ("gpu", "driver", "cuda", "cudnn", "cause"),
    [
        ("A100", "525", "12.9", None, None),
        ("A100", "525.50", "12.0", None, "driver-too-old"),
        ("A100", "575", "13.0", None, "driver-too-old"),
        ("A100", "575", "13.9", None, "driver-too-old"),
        ("T4", "418", "10.2", None, "driver-too-old"),
        ("RTX 5090", "565", "12.4", None, "driver-too-old"),
        ("RTX 4090", "520.56.06", "11.8", None, None),
        ("B300", "570", "12.8", None, "driver-too-old"),
        ("V100", "590", "12.4", None, "gpu-too-old"),
        ("V100", "581.15", "12.4", None, None),
        ("V100", "580", "13", None, "gpu-too-old"),
        ("V100", "580", "12.4", "9.11.0", "gpu-too-old"),
        ("V100", "580", "12.4", "9.10.2", None),
        ("V100", "580", "12.4", "9", None),
        ("K80", None, "11.8", None, None),
    ],
)
def test_the_tables(gpu, driver, cuda, cudnn, cause):
    obstacle = tables.obstacle(Hardware.named(gpu, driver).facts(cuda, cudnn))
    assert (obstacle and obstacle.cause) == cause


def test_the_last_cudnn_for_a_gpu():
    found = [tables.last_cudnn(Hardware.named(gpu, None)) for gpu in ("P100", "T4")]
    assert found == ["9.10", None]


@pytest.mark.parametrize("typed", ["570", "R570", " 570.xx", "v570.*"])
def test_drivers_as_people_type_them(typed):
    assert Hardware.named("T4", typed).driver == "570"


@pytest.mark.parametrize(
    ("gpu", "driver", "complaint"),
    [
        ("T4", "12.8", "CUDA 12.8 came with --driver 570"),
        ("T4", "latest", "such as 570"),
        ("T4", "", "such as 570"),
        ("Jetson Orin Nano", None, "JetPack"),
    ],
)
def test_what_is_no_machine(gpu, driver, complaint):
    with pytest.raises(UsageError, match=complaint):
        Hardware.named(gpu, driver)


def binary(name, targets=EVERY_GPU, **options):
    return reading.from_stream(io.BytesIO(fatbin(targets, **options)), name)


def outcome(gpu, driver="570", framework="torch", version="2.8", cuda="12.8", **more):
    families = {name: [binary(f"lib{name}.so")] for name in ("cudart", "cublas", "cudnn")}
    healthy = Stack(
        Label(framework, version, cuda), families, [binary("core.so")], [], [], {}, cuda, None
    )
    found = worst(rules.evidence(Hardware.named(gpu, driver), replace(healthy, **more)))
    return found.prediction, found.cause


def test_the_worst_part_decides():
    assert outcome("5090") == ("native", "none")
    assert outcome("5090", core=[binary("core.so", "sm_90 compute_90")]) == ("jit", "none")
    assert outcome("5090", core=[binary("core.so", "sm_90")]) == ("cannot-run", "gpu-too-new")


def test_ptx_is_held_to_the_driver_not_to_the_toolkit():
    core = [binary("core.so", "compute_70", isa=(8, 7))]
    assert outcome("A100", "570", core=core) == ("jit", "none")
    assert outcome("A100", "550", core=core) == ("cannot-run", "driver-too-old")


def test_the_run_time_compiler_must_know_the_gpu():
    assert outcome("RTX 4090", cuda="11.7") == ("jit", "none")
    assert outcome("RTX 4090", cuda="11.7", framework="tensorflow") == ("native", "none")
    assert outcome("B300", "580") == ("jit", "none")
    assert outcome("V100", framework="jax", compiler="13.0") == ("cannot-run", "gpu-too-old")


@pytest.mark.parametrize(
    "stack",
    [
        {"core": []},
        {"framework": "cupy"},
        {"framework": "tensorflow", "version": "1.15.5", "cuda": "10.1"},
        {"unreadable": {"libcublas.so.12": Damaged("it is empty")}},
    ],
    ids=["a CPU build", "no NVRTC", "another minor before 11", "a damaged library"],
)
def test_what_is_missing(stack):
    assert outcome("V100", **stack) == ("cannot-run", "library-missing")


def test_what_cannot_be_read_is_not_called_native():
    assert outcome("T4", core=None)[0] == "unknown"
    assert (
        outcome("T4", core=[], unreadable={"core.so": Unreadable("is damaged, perhaps")})[0]
        == "unknown"
    )
    assert outcome("T4", families={"cublas": [binary("libcublas.so", "")]})[0] == "unknown"


def test_a_list_of_cards():
    listed = Hardware.listed(["T4, g4dn.xlarge,A100, 40GB", "5090,"], None)
    assert [one.gpu.capability for one in listed] == ["7.5", "8.0", "12.0"]
    with pytest.raises(UsageError, match="'typo'"):
        Hardware.listed("T4,typo", None)
