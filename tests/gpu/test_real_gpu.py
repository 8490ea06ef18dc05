"""On a real GPU, with real packages, in whichever engine is here."""

import shutil
import subprocess
from pathlib import Path

import pytest

from cuda_matrix.system import devices
from tests.support.command import not_ok, verdict

pytestmark = [pytest.mark.gpu, pytest.mark.packages]


@pytest.fixture
def on_gpu(online):
    del online.variables["CUDA_VISIBLE_DEVICES"]
    return online


@pytest.fixture
def capability():
    return float(devices.survey().gpus[0].capability)


def test_cublas_and_cupy_pass(on_gpu, capability):
    cuda = "auto" if capability >= 7.5 else "11.8"
    on_gpu.write(f"matrix: {{framework: [cublas, cupy], cuda: {cuda}}}")
    run = on_gpu("run", "--link", "--gpus", "0")
    assert [(cell["verdict"], not_ok(cell)) for cell in run.results] == [("pass", {})] * 2


def test_a_check_is_judged_by_the_architecture_that_it_was_built_for(on_gpu, capability):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    architectures = {"right": round(capability * 10), "wrong": 75 if capability >= 8 else 80}
    for name, number in architectures.items():
        target = f"arch=compute_{number},code=sm_{number}"
        source = Path(__file__).with_name("saxpy.cu")
        subprocess.run(["nvcc", "-gencode", target, source, "-o", on_gpu.folder / name], check=True)
    cells = [
        f"{{name: {name}, checks: [{{name: saxpy, run: ./{name}}}]}}" for name in architectures
    ]
    on_gpu.write(f"matrix: {{include: [{', '.join(cells)}]}}")
    right, wrong = on_gpu("run", "--link", "--gpus", "0").results
    assert (verdict(right), verdict(wrong)) == (("pass", "none"), ("fail", "check-failed"))
