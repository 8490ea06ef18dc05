"""A check's verdict is its own."""

import json
import os
import sys
import venv

import pytest

from cuda_matrix.analysis import endings
from tests.support.command import outcomes, verdict
from tests.support.environment import make_env

LOCAL = ("run", "--engine", "local")
FAILED, UNTESTED = ("fail", "check-failed"), ("untested", "none")
NO_GPU = "raise RuntimeError('no CUDA-capable device is detected')"


def checks(*commands):
    return "checks: " + json.dumps([{"name": f"c{n}", "run": c} for n, c in enumerate(commands)])


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("false\ntrue", FAILED),
        ("false; true", FAILED),
        ("false | true", UNTESTED),
        ("false || true", UNTESTED),
        ("echo no GPU; python3 -c 'import absent'", FAILED),
        ("echo no CUDA-capable device is detected; absent-command", FAILED),
        (f'python3 -c "{NO_GPU}"', UNTESTED),
        (f'python3 -c "{NO_GPU}" || true; python3 -c "assert 0"', FAILED),
    ],
)
def test_without_a_gpu(project, doubles, command, expected):
    project.write(f"matrix: {{cuda: {{path: {doubles()}/cuda}}}}\n{checks(command)}")
    assert verdict(project(*LOCAL).only) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print('CUDA out of memory'); assert 1 == 2", FAILED),
        ("raise RuntimeError('CUDA out of memory')", ("error", "out-of-memory")),
    ],
)
def test_only_the_error_that_ended_it_decides(project, doubles, code, expected):
    project.use(doubles(), checks(f'python3 -c "{code}"'))
    assert verdict(project(*LOCAL).only) == expected


def test_each_of_pytest_s_failures_is_an_ending():
    report = "___ test_a ___\nE   no GPU\n-- Captured --\nnoise\n___ test_b ___\nE   assert 0\n"
    assert endings.of(report) == ["E   no GPU", "E   assert 0"]


@pytest.mark.parametrize("folder", ["other/bin", "scripts"])
def test_a_command_of_another_environment_is_not_the_cell_s(project, doubles, folder):
    make_env(project.folder / "venv", doubles())
    venv.create(project.folder / "other", symlinks=True)
    project.write(f"#!{project.folder}/other/bin/python\n", f"{folder}/tool").chmod(0o755)
    project.write(f"matrix: {{include: [{{env: venv, framework: jax}}]}}\n{checks('tool')}")
    path = f"{project.folder / folder}:{os.environ['PATH']}"
    assert verdict(project(*LOCAL, PATH=path).only) == FAILED


def test_a_python_that_the_check_names_is_its_own_choice(project, doubles):
    make_env(project.folder / "venv", doubles())
    own = checks(f"{os.path.realpath(sys.executable)} -c pass")
    project.write(f"matrix: {{include: [{{env: venv, framework: jax}}]}}\n{own}")
    assert outcomes(project(*LOCAL).only)["check.c0"] == "ok"


def test_check_keeps_the_variables_that_the_user_s_import_would_see(project, doubles):
    site = make_env(project.folder / "venv", doubles())
    with (site / "jax.py").open("a") as source:
        source.write("import os; assert os.environ.get('JAX_PLATFORMS') != 'tpu'\n")
    project.use_driver(doubles())
    assert project("check", "--python", "venv", JAX_PLATFORMS="tpu").code == 1


@pytest.mark.parametrize("engine", ["local", pytest.param("docker", marks=pytest.mark.docker)])
def test_a_check_has_its_variables_its_data_and_a_folder_that_is_kept(project, doubles, engine):
    weights = project.write("heavy", "../models/weights")
    script = (
        "echo $MATRIX_CELL $ALL $OWN $(cat $MODELS/weights) $(ls $MATRIX_OUT) > $MATRIX_OUT/said"
    )
    script += "\n! touch $MODELS/more 2>/dev/null || exit 1" * (engine == "docker")
    check = {"name": "own", "run": script, "variables": {"OWN": 2}, "data": {"MODELS": "../models"}}
    project.use(doubles(), f"variables: {{ALL: 1}}\nchecks: [{json.dumps(check)}]")
    project.write("", "matrix-results/outputs/cell/own/earlier")
    assert project("run", "--engine", engine).only["verdict"] == "pass"
    said = project.folder / "matrix-results/outputs/cell/own/said"
    assert said.read_text().split()[:4] == ["cell", "1", "2", "heavy"]
    assert [path.name for path in said.parent.iterdir()] == ["said"]
    weights.parent.rename(weights.parent.with_name("gone"))
    assert project("run", "--engine", engine).only["verdict"] == "unavailable"


def test_the_tolerance_follows_the_user_s_precision(project, doubles):
    project.use_driver(doubles())
    axes = f"cuda: {{path: {doubles()}/cuda}}, variables: {{NVIDIA_TF32_OVERRIDE: [0, 1]}}"
    project.write(f"matrix: {{{axes}}}")
    strict, loose = (
        next(p["tolerance"] for p in cell["probes"] if "float32" in p["name"] and "tolerance" in p)
        for cell in project(*LOCAL).results
    )
    assert loose > 100 * strict


def test_the_reason_has_pytest_s_count_and_an_error(project, doubles):
    project.use(doubles(), checks("echo 'E   KeyError: 3'; echo '== 2 failed =='; false"))
    assert project(*LOCAL).only["reason"].endswith("2 failed, with KeyError: 3.")
