"""One rule set decides whether a GPU, a driver and a CUDA fit, whoever asks."""

from dataclasses import replace

import pytest

from cuda_matrix import api
from cuda_matrix.analysis import compatibility, issues
from cuda_matrix.analysis.compatibility import Facts, Severity
from cuda_matrix.analysis.verdict import judge
from cuda_matrix.model.environment import Label
from cuda_matrix.model.observations import Machine, Observations, Probe
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.hardware import Hardware


def in_a_run(cuda, driver):
    probe = Probe("cublas.create", "cublas", "failed", "CUBLAS_STATUS_NOT_INITIALIZED")
    seen = Observations(Machine("A100", "8.0", driver), (probe,), ())
    return judge(Label("cublas", cuda=cuda), seen).finding.cause


def in_a_log(cuda, driver):
    log = f"CUDA runtime version: {cuda}\nNvidia driver version: {driver}\n"
    log += "CUBLAS_STATUS_NOT_INITIALIZED"
    found = api.diagnose(log)
    assert (found.facts.cuda.value, found.facts.driver.value) == (cuda, driver)
    return found.cause


def in_a_prediction(cuda, driver):
    obstacle = tables.obstacle(Hardware.named("A100", driver).facts(cuda))
    return obstacle and obstacle.cause


@pytest.mark.parametrize("cause", [in_a_run, in_a_log, in_a_prediction])
@pytest.mark.parametrize(
    ("cuda", "driver", "too_old"),
    [
        ("12.4", "525.50", True),
        ("12.4", "525.60.13", False),
        ("12.4", "520.56.06", True),
        # Releases that the table does not list.
        ("12.7", "570.86", False),
        ("13.9", "570.86", True),
        ("13.9", "580.1", False),
        ("14.0", "580.1", True),
        ("14.0", "700.1", False),
    ],
)
def test_every_caller_agrees_on_the_driver(cause, cuda, driver, too_old):
    assert (cause(cuda, driver) == "driver-too-old") is too_old


def test_a_branch_alone_stands_for_its_newest_release():
    assert (in_a_run("12.4", "525"), in_a_prediction("12.4", "525")) == ("unknown", None)


@pytest.mark.parametrize(
    ("cuda", "capability", "expected"),
    [
        ("12.4", "9.0", None),
        ("11.0.3", "8.6", ("gpu-too-new", Severity.PARTIAL)),
        ("12.8", "10.3", ("gpu-too-new", Severity.PARTIAL)),
        ("11.7", "9.0", ("gpu-too-new", Severity.NEEDS_PTX)),
        ("13.0", "7.0", ("gpu-too-old", Severity.BLOCKS)),
        ("13.9", "7.0", ("gpu-too-old", Severity.BLOCKS)),
        ("13.9", "14.0", None),
        ("11", "9.0", None),
        ("10", "8.0", ("gpu-too-new", Severity.NEEDS_PTX)),
        (None, "9.0", None),
    ],
)
def test_a_cuda_and_a_gpu(cuda, capability, expected):
    conflict = compatibility.cuda_for_gpu(Facts(cuda=cuda, capability=capability))
    assert (conflict and (conflict.cause, conflict.severity)) == expected


def test_native_code_serves_the_later_gpus_of_its_major_only():
    assert compatibility.with_native_code("8.6")[0] == "11.0"
    assert compatibility.with_native_code("9.0")[0] == "11.8"
    assert compatibility.with_native_code("7.0")[-1] == "12.9"


def test_one_matcher_finds_a_known_issue_in_a_run_a_log_and_a_prediction():
    facts, text = Facts(capability="7.0", cudnn="9.11.0"), "CUDNN_STATUS_EXECUTION_FAILED"
    signs = [issues.Sign(text, "cudnn.create", "failed"), issues.Sign(text), None]
    for sign in signs:
        assert [issue.cause for issue in issues.matching(facts, sign)] == ["gpu-too-old"]
        assert issues.matching(replace(facts, cudnn="9.10.2"), sign) == []
    assert issues.matching(facts, issues.Sign(text, "cublas.create", "failed")) == []
