"""Several GPUs, through the test double."""

import pytest

from tests.support.command import not_ok, outcomes

LOCAL = ("run", "--engine", "local")
ACROSS = "cublas.across-gpus float32 1024x1024x64"


def test_each_gpu_gets_its_own_result_and_a_matmul_crosses_between_them(project, doubles):
    project.use(doubles("second-gpu", gpus=2))
    run = project(*LOCAL)
    assert [(c["host"]["index"], c["verdict"]) for c in run.results] == [(0, "pass"), (1, "fail")]
    assert [outcomes(cell)[ACROSS] for cell in run.results] == ["ok", "ok"]
    assert "GPU 1: Test Double" in run.out


def test_a_copy_between_gpus_that_is_silently_lost(project, doubles):
    project.use(doubles("lost-peer-copy", gpus=2))
    assert [not_ok(cell) for cell in project(*LOCAL).results] == [{ACROSS: "wrong"}] * 2


@pytest.mark.parametrize(
    ("arguments", "visible", "expected"),
    [
        (["--gpus", "2"], None, "2"),
        (["--gpus", "GPU-0101,0"], None, "1,0"),
        ([], "2,1", "2,1"),
        (["--gpus", "0"], "2,1", "2"),
    ],
)
def test_selection(project, doubles, arguments, visible, expected):
    project.use(doubles(gpus=3))
    command = ("shell", "cell", "--engine", "local", "--run", "echo $CUDA_VISIBLE_DEVICES")
    shown = project(*command, *arguments, CUDA_VISIBLE_DEVICES=visible).out
    assert shown.strip() == expected


def test_a_choice_that_names_no_gpu_lists_them(project, doubles):
    project.use(doubles(gpus=2))
    run = project(*LOCAL, "--gpus", "0,5")
    assert (run.code, "1  Test Double  GPU-01010101" in run.err) == (2, True)


def test_a_check_is_given_a_number_and_no_uuid(project, doubles):
    project.use(doubles(gpus=2), "checks: [{name: seen, run: test $CUDA_VISIBLE_DEVICES = 1}]")
    assert outcomes(project(*LOCAL, "--gpus", "1").only)["check.seen"] == "ok"
