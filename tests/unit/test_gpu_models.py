import pytest

from cuda_matrix.catalog import datafiles, gpus
from cuda_matrix.support.errors import UsageError


@pytest.mark.parametrize(
    ("typed", "name", "capability"),
    [
        ("RTX 5090", "GeForce RTX 5090", "12.0"),
        ("rtx5090", "GeForce RTX 5090", "12.0"),
        (" 5090 ", "GeForce RTX 5090", "12.0"),
        ("4070ti super", "GeForce RTX 4070 Ti SUPER", "8.9"),
        ("NVIDIA H100 80GB HBM3", "H100", "9.0"),
        ("A100-SXM4-40GB", "A100", "8.0"),
        ("a10", "A10", "8.6"),
        ("Tesla-T4", "Tesla T4", "7.5"),
        ("NVIDIA GeForce RTX 3060 Laptop GPU", "GeForce RTX 3060", "8.6"),
        ("GeForce GTX 960M", "GeForce GTX 960M", "5.0"),
        ("GeForce GTX 780M", "GeForce GTX 780M", "3.0"),
        ("Quadro M2000M", "Quadro M2000M", "5.0"),
        ("TITAN X (Pascal)", "TITAN X", "6.1"),
        ("GeForce GTX TITAN X", "GeForce GTX TITAN X", "5.2"),
        ("Quadro RTX 6000", "Quadro RTX 6000", "7.5"),
        ("A6000", "RTX A6000", "8.6"),
        ("NVIDIA RTX 6000 Ada Generation", "RTX 6000 Ada", "8.9"),
        ("RTX PRO 6000 Blackwell Server Edition", "RTX PRO 6000", "12.0"),
        ("sm_120", "sm_120", "12.0"),
        ("SM90a", "sm_90", "9.0"),
        ("12.0", "sm_120", "12.0"),
        ("14.0", "sm_140", "14.0"),
    ],
)
def test_names_as_people_type_them(typed, name, capability):
    found = gpus.find(typed)
    assert (found.name, found.capability) == (name, capability)


def test_every_model_is_found_by_its_own_name():
    assert [gpus.find(model.name) for model in gpus.known()] == list(gpus.known())


def test_a_capability_knows_its_architecture_and_last_driver():
    assert gpus.find("6.1") == gpus.GpuModel("sm_61", "6.1", "Pascal", "580")


@pytest.mark.parametrize("typed", ["", "NVIDIA", "Radeon RX 7900", "RTX", "0.5", "H1000"])
def test_an_unknown_name_is_refused(typed):
    with pytest.raises(UsageError, match="compute capability"):
        gpus.find(typed)


def test_a_slip_gets_the_nearest_name():
    with pytest.raises(UsageError, match="Did you mean 'GeForce RTX 5090'"):
        gpus.find("RXT 5090")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("name: GeForce GTX 1080 Ti major: 6 minor: 1", "GeForce GTX 1080 Ti"),
        ("|   0  NVIDIA A100-SXM4-80GB   On  | 00000000:07:00.0 Off |", "A100"),
        ("NVIDIA GeForce RTX 5070 Ti with CUDA capability sm_120 is not", "GeForce RTX 5070 Ti"),
        ("nvidia.com/gpu.product=Tesla-T4", "Tesla T4"),
        ("GPU 0: NVIDIA L4 (UUID: GPU-1)", "L4"),
        ("it fails on my rtx3090.", "GeForce RTX 3090"),
        ("NVIDIA driver 550 on 8x H100", "H100"),
    ],
)
def test_a_gpu_named_in_a_line(line, name):
    assert gpus.mentioned(line).name == name


@pytest.mark.parametrize(
    "line",
    [
        "step 5090, loss 0.1, size 1920x1080, L2 and L4 norms, T4 = A10 + A2",
        "NVIDIA-SMI 550.54.15, nvidia-cublas-cu12, nvidia 1080",
        "at 0x7FA100, in 12AB-A100-77C1 or 0e1f-b200-4c",
        "a grid 4000 wide; the titan of industry; x gt 710; Tesla 3080 shares",
        "H1000 A1000B",
    ],
)
def test_ordinary_words_are_no_gpu(line):
    assert gpus.mentioned(line) is None


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("g5.xlarge", "A10G"),
        ("ml.g4dn.12xlarge", "Tesla T4"),
        ("g6e", "L40S"),
        ("p6-b200.48xlarge", "B200"),
        ("p5en.48xlarge", "H200"),
        ("a2-highgpu-1g", "A100"),
        ("a3-ultragpu-8g", "H200"),
        ("g2-standard-8", "L4"),
        ("Standard_NC6s_v3", "Tesla V100"),
        ("Standard_NC4as_T4_v3", "Tesla T4"),
        ("NC24ads_A100_v4", "A100"),
        ("Standard_NV36ads_A10_v5", "A10"),
        ("Standard_ND128isr_NDR_GB200_v6", "GB200"),
        ("A2", "A2"),
        ("P4", "Tesla P4"),
    ],
)
def test_instance_types(typed, name):
    assert gpus.find(typed).name == name


def test_every_instance_type_has_a_known_gpu():
    named = {gpu for kinds in datafiles.read("instances").values() for gpu in kinds.values()}
    assert named <= {model.name for model in gpus.known()}


@pytest.mark.parametrize("typed", ["g4ad.xlarge", "m5.large", "Standard_ND96isr_MI300X_v5"])
def test_an_instance_with_no_nvidia_gpu(typed):
    with pytest.raises(UsageError):
        gpus.find(typed)
