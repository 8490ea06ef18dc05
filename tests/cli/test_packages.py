"""GPU packages beside the framework: stand-ins for them, in an environment with the test double."""

import pytest

from tests.support import binaries
from tests.support.command import not_ok, notes, outcomes, verdict
from tests.support.environment import make_env

XGBOOST = """
import json
__version__ = "3.0.0"
build_info = lambda: {{"USE_CUDA": {built}}}
DMatrix = lambda table, label: label
train = lambda *_: Booster()
class Booster:
    predict = lambda self, labels: labels * {share}
    save_config = lambda _: json.dumps(dict(learner=dict(generic_param=dict(device="{used}"))))
"""


@pytest.fixture
def install(project, doubles):
    site = make_env(project.folder / "venv", doubles())
    project.use_driver(doubles())

    def install(name, source="", targets=None, version="1.0", needs=()):
        project.write(source, site / name / "__init__.py")
        if targets:
            code = binaries.fatbin(targets)
            binaries.library(doubles.compiler, site / name / "kernels.so", code, needs=needs)
        files = (path.relative_to(site) for path in (site / name).iterdir())
        project.write(
            "".join(f"{f},,\n" for f in files), site / f"{name}-{version}.dist-info/RECORD"
        )

    return install


def check(project, *options, **variables):
    (cell,) = project("check", "--python", "venv", "--json", *options, **variables).json["cells"]
    return cell


@pytest.mark.parametrize(
    ("built", "used", "share", "state", "ending"),
    [
        (True, "cuda:0", 0.875, "ok", "ok"),
        (True, "cpu", 0.875, "failed", "cpu"),
        (True, "cuda:0", 0.8, "failed", "wrong"),
        (False, "cpu", 0.875, "skipped", "skipped"),
    ],
)
def test_a_package_must_be_right_and_on_the_gpu(
    project, install, built, used, share, state, ending
):
    install("xgboost", XGBOOST.format(built=built, used=used, share=share), version="3.0.0")
    cell = check(project)
    assert (cell["features"]["xgboost"], outcomes(cell)["xgboost.operation"]) == (state, ending)
    assert (cell["verdict"] == "fail", cell["packages"]) == (
        state == "failed",
        {"xgboost": "3.0.0"},
    )


def test_a_package_that_lacks_its_prerequisite_is_missing_unless_it_is_required(project, install):
    install("numba", "import types; cuda = types.SimpleNamespace(is_available=lambda: False)")
    cell = check(project)
    assert (cell["verdict"], cell["features"]["numba"]) == ("pass", "missing")
    assert "NVVM" in notes(cell)["missing"]
    project.write("matrix: {include: [{env: venv, framework: jax}]}")
    assert "without numba" in project("run", "--engine", "local").out
    project.write("matrix: {include: [{env: venv, framework: jax, features: {require: numba}}]}")
    assert verdict(project("run", "--engine", "local").only) == ("fail", "library-missing")


@pytest.mark.parametrize(
    ("targets", "expected"),
    [
        ("sm_80 sm_90", ("pass", "none")),
        ("sm_80 compute_80", ("pass", "none")),
        ("sm_70 sm_80", ("fail", "gpu-too-new")),
        ("sm_100 sm_120", ("fail", "gpu-too-old")),
    ],
)
def test_an_unknown_package_needs_code_for_this_gpu(project, install, targets, expected):
    install("mine", targets=targets)
    install("plain", "raise ImportError")
    cell = check(project)
    assert (verdict(cell), cell["packages"]) == (expected, {"mine": "1.0"})
    assert cell["features"]["mine"] == {"pass": "ok", "fail": "failed"}[expected[0]]


def test_a_package_that_does_not_import_fails_with_no_gpu_too(project, install):
    install("mine", "raise ImportError('kernels.so: undefined symbol: _ZN3c104impl')", "sm_90")
    cell = check(project, CUDA_VISIBLE_DEVICES="")
    assert (cell["verdict"], not_ok(cell)) == ("fail", {"mine.import": "failed"})
    assert check(project, "--skip", "package:mine")["verdict"] == "pass"
    assert check(project, "--quick")["verdict"] == "pass"


def test_another_framework_s_packages_are_left_to_its_cell(project, install, doubles, tmp_path):
    install("torchvision", "raise ImportError")
    c10 = binaries.library(doubles.compiler, tmp_path / "libc10.so")
    install("extension", "raise ImportError", "sm_70", needs=[c10])
    cell = check(project)
    assert (cell["verdict"], cell["packages"]) == ("pass", {})


def test_check_sees_the_caller_s_variables_and_never_records_them(project, install):
    install("mine", "import os; assert 'MINE_BACKEND' not in os.environ", "sm_90")
    cell = check(project, MINE_BACKEND="a-private-value")
    assert (cell["verdict"], "a-private-value" in str(cell)) == ("fail", False)
