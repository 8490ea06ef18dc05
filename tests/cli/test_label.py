"""Every part of the label is checked against what ran."""

import shutil

import pytest

from tests.support.command import notes, verdict
from tests.support.environment import JAX, make_env

LOCAL = ("run", "--engine", "local")
MISMATCH = ("fail", "library-mismatch")


def test_a_framework_from_the_search_path_is_not_the_installed_one(project, doubles):
    site = make_env(project.folder / "venv", doubles())
    shutil.copytree(site / "nvidia", project.folder / "other/nvidia", symlinks=True)
    project.write(JAX.format(behaviour="works").replace("0.7.1", "0.4.0"), "other/jax/__init__.py")
    project.write("matrix: {include: [{env: venv, framework: jax==0.7.1}]}")
    cell = project(*LOCAL, PYTHONPATH="other").only
    assert (verdict(cell), "0.4.0" in cell["reason"]) == (MISMATCH, True)


def test_the_cublas_of_another_major(project, doubles):
    site = make_env(project.folder / "venv", doubles())
    libraries = site / "nvidia/all/lib"
    shutil.copy(doubles(cuda=11080) / "cuda/libcublas.so.11", libraries / "libcublas.so.12")
    project.write("matrix: {include: [{env: venv, cuda: 12.4}]}")
    project.use_driver(doubles())
    cell = project(*LOCAL).only
    assert (verdict(cell), "cuBLAS 11.8" in cell["reason"]) == (MISMATCH, True)


def test_a_forward_compatibility_libcuda_is_noted(project, doubles):
    site = make_env(project.folder / "venv", doubles())
    compat = doubles(driver=590) / "driver/libcuda.so.590.1.2"
    (site / "compat.pth").write_text(
        f"import os, ctypes; os.environ.get('CUDA_CACHE_MAXSIZE') and ctypes.CDLL('{compat}')\n"
    )
    project.write("matrix: {include: [{env: venv}]}")
    project.use_driver(doubles(driver=535, nvml=True))
    cell = project(*LOCAL).only
    assert (cell["verdict"], "590.1.2" in notes(cell)["forward-compatibility"]) == ("pass", True)


@pytest.mark.parametrize(
    ("fault", "expected"),
    [("compat-in-cell", ("fail", "driver-too-old")), ("unified", ("fail", "unknown"))],
)
def test_the_machine_is_not_blamed_for_the_stack(project, doubles, fault, expected):
    project.use(doubles(fault))
    assert verdict(project(*LOCAL).only) == expected


def test_an_odd_half_precision_batch_keeps_its_pointers_aligned(project, doubles):
    project.use(doubles(), "shapes: [{m: 3, n: 5, k: 7, batch: 3, dtype: float16}]")
    assert project(*LOCAL).only["verdict"] == "pass"
