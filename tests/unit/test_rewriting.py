"""One requirement is changed, however it is written, and nothing else on its line."""

import os

import pytest

from cuda_matrix.config.projects.rewriting import Move, rewritten
from cuda_matrix.support import files
from cuda_matrix.support.errors import UsageError

UP = Move("torch", "2.2.2", "2.8.0", "", is_forced=True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("torch==2.2.2\r\n", "torch==2.8.0\r\n"),
        ("\ufeffTorch == 2.2.2  # torch==2.2.2\n", "\ufeffTorch == 2.8.0  # torch==2.2.2\n"),
        ("torch[opt]==2.2.*", "torch[opt]==2.8.*"),
        ("torch==2.2.2+cu121", "torch==2.8.0+cu121"),
        ("torch~=2.2.0", "torch~=2.8.0"),
        ("torch>=2.0, <2.3", "torch>=2.8.0, <2.9"),
        ("torch!=2.8.0,>1", "torch>=2.8.0"),
        ("torch<=2.2.2", "torch<=2.8.0,>=2.8.0"),
        ("torch  # any", "torch>=2.8.0  # any"),
        (
            'deps = ["torch (==2.2.2)", "torchvision==1"]',
            'deps = ["torch (==2.8.0)", "torchvision==1"]',
        ),
        ('torch = "^2.2"', 'torch = "^2.2,>=2.8.0"'),
        ('torch = "2.2.2"', 'torch = "2.8.0"'),
        ('torch = "*"', 'torch = ">=2.8.0"'),
        (
            'torch = {source = "a", version = "~2.2.1"}',
            'torch = {source = "a", version = "~2.8.0"}',
        ),
        ("  - pytorch::pytorch=2.2.2=py3.10_cuda12.1_0", "  - pytorch::pytorch=2.8.0"),
        ("RUN pip install torch==2.2.2 timm \\", "RUN pip install torch==2.8.0 timm \\"),
        ("torch==2.2.2; sys_platform == 'linux'", "torch==2.8.0; sys_platform == 'linux'"),
        ("\"torch==2.2.2; sys_platform == 'darwin'\",", None),
        ('torch==2.2.2 ; python_version < "3.9"', None),
        ("torch @ https://example.org/torch-2.2.2.whl", None),
        ("RUN pip install torch==${TORCH}", None),
        ("torch-scatter==2.2.2 lib_torch==2.2.2", None),
        ("# torch==2.2.2", None),
    ],
)
def test_moving_up(before, after):
    assert rewritten(before, UP, "3.11", is_listed=True) == (after or before)


@pytest.mark.parametrize(
    ("before", "move", "after"),
    [
        ("torch>=2", Move("torch", "2.9.1", "2.7.1", "", True), "torch>=2,<2.8"),
        ("torch>=2.8", Move("torch", "2.9.1", "2.7.1", "", True), "torch>=2.7.1,<2.8"),
        ("ml_dtypes>=0.2", Move("ml-dtypes", "0.2", "0.4", ""), "ml_dtypes>=0.2"),
        ("nvidia-nccl-cu12==2.19\n", Move("nvidia-nccl-cu12", "2.19", None, ""), ""),
        (
            "tensorflow-gpu==2.4.1",
            Move("tensorflow-gpu", "2.4.1", "2.15.1", "", True, "tensorflow[and-cuda]"),
            "tensorflow[and-cuda]==2.15.1",
        ),
        (
            "jax[k8s,cuda11_pip]==0.4.1",
            Move("jax", "0.4.1", "0.6.2", "", True, "jax[cuda12]"),
            "jax[k8s,cuda12]==0.6.2",
        ),
    ],
)
def test_other_moves(before, move, after):
    assert rewritten(before, move, "3.11", is_listed=True) == after


def test_a_mere_mention_is_left_alone():
    assert rewritten('keywords = ["torch"]', UP, "3.11", is_listed=False) == 'keywords = ["torch"]'


@pytest.fixture
def two(tmp_path):
    (tmp_path / "real").write_bytes(b"old")
    (tmp_path / "real").chmod(0o640)
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "other").write_bytes(b"old")
    return {tmp_path / name: (b"old", b"new") for name in ("link", "other")}


def test_links_and_modes_stay(tmp_path, two):
    files.replace_all(two)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"] * 3
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("mishap", [os.unlink, lambda path: path.write_bytes(b"edited")])
def test_a_failure_leaves_every_file_as_it_was(tmp_path, two, mishap):
    mishap(tmp_path / "other")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UsageError):
        files.replace_all(two)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
