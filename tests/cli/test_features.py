"""Features, known issues and the early verdict, through the test double."""

import json
import re
import signal

import pytest

from tests.support.command import not_ok, notes, outcomes, verdict
from tests.support.environment import make_env

LOCAL = ("run", "--engine", "local")
TRIGGER = "cublaslt.sum of 11528 ones with a workspace"


def test_each_library_that_is_there_is_a_feature(project, doubles):
    project.use(doubles(more=True))
    run = project(*LOCAL)
    assert (verdict(run.only), run.only["issues"]) == (("pass", "none"), [])
    assert run.only["features"] == dict.fromkeys(["matmul", "convolution", "fft", "fp8"], "ok")
    assert outcomes(run.only)[TRIGGER] == "ok"


@pytest.mark.parametrize(
    ("fault", "feature", "ending"),
    [
        ("lost-bias", "matmul", "wrong"),
        ("fft-sign", "fft", "wrong"),
        ("fft-status", "fft", "failed"),
        # The control is wrong too, so it is not the known issue.
        ("always-drops-terms", "matmul", "wrong"),
    ],
)
def test_a_feature_that_is_there_and_broken_fails_the_cell(
    project, doubles, fault, feature, ending
):
    project.use(doubles(fault, more=True))
    cell = project(*LOCAL).only
    assert (cell["verdict"], set(not_ok(cell).values()), cell["issues"]) == ("fail", {ending}, [])
    assert [name for name, state in cell["features"].items() if state != "ok"] == [feature]


def test_skipping_a_feature_and_quick_never_share_a_cached_result_with_the_whole(project, doubles):
    double = doubles("fft-sign", more=True)
    project.use(double)
    quick, whole = project(*LOCAL, "--quick").only, project(*LOCAL).only
    project.use(double, "features: {skip: [fft]}")
    found = [(c["verdict"], c["features"]["fft"]) for c in (quick, whole, project(*LOCAL).only)]
    assert found == [("pass", "skipped"), ("fail", "failed"), ("pass", "skipped")]


def test_a_known_issue_passes_in_every_format_and_fails_when_strict(project, doubles):
    project.use(doubles("drops-terms", more=True))
    run = project(*LOCAL)
    (issue,) = run.only["issues"]
    assert (run.code, verdict(run.only), not_ok(run.only)) == (
        0,
        ("pass", "none"),
        {TRIGGER: "wrong"},
    )
    assert (issue["id"], "13.8" in issue["fixed_in"]) == ("cublaslt-drops-terms", True)
    for kind in ("table", "markdown", "html", "csv", "junit"):
        text = project("report", "matrix-results", "--format", kind).out
        assert ("with 1 known issue" in text, issue["workaround"] in text) == (True, True)
    strict = project(*LOCAL, "--strict")
    assert (strict.code, verdict(strict.only)) == (1, ("fail", "known-bug"))
    assert (strict.only["cached"], strict.only["features"]["matmul"]) == (True, "failed")
    project.use(doubles("drops-terms", more=True), "strict: true")
    assert verdict(project(*LOCAL).only) == ("fail", "known-bug")


@pytest.mark.parametrize(
    ("required", "capability", "expected"),
    [
        ("fft", 90, "pass"),
        ("linalg", 90, "fail"),
        ("fp8", 80, "fail"),
        ("torchvision", 90, "fail"),
        # Bare cuBLAS has no such thing, and a matrix may mix it with frameworks that do.
        ("training", 90, "pass"),
    ],
)
def test_a_required_feature_must_be_there(project, doubles, required, capability, expected):
    project.use(doubles(more=True, capability=capability), f"features: {{require: {required}}}")
    cell = project(*LOCAL, "--quick").only
    is_missing = cell["features"].get(required) == "missing"
    assert (cell["verdict"], is_missing) == (expected, expected == "fail")


@pytest.mark.parametrize(("fault", "ending"), [("none", "ok"), ("no-peers", "wrong")])
def test_nccl_runs_across_two_gpus(project, doubles, fault, ending):
    double = doubles(fault, gpus=2, more=True)
    make_env(project.folder / "venv", double)
    project.use_driver(double)
    project.write("matrix: {include: [{env: venv}]}")
    for cell in project(*LOCAL).results:
        found = outcomes(cell)
        assert (found["nccl.all-reduce"], found["nccl.all-reduce across GPUs"]) == ("ok", ending)


def test_what_would_compile_is_not_run_once_the_verdict_is_certain(project, doubles):
    double = doubles("no-native-code", cuda=12040, capability=120)
    make_env(project.folder / "venv", double)
    project.use_driver(double)
    project.write(
        "matrix: {include: [{env: venv, framework: jax}]}\nchecks: {name: c, run: 'true'}"
    )
    run = project(*LOCAL)
    cell, found = run.only, outcomes(run.only)
    assert verdict(cell) == ("fail", "gpu-too-new")
    assert (found["cudnn.create"], found["jax.gpu"], "check.c" in found) == ("skipped",) * 2 + (
        False,
    )
    assert (cell["features"]["matmul"], cell["features"]["convolution"]) == ("failed", "skipped")
    assert "JAX's own probes were not run" in notes(cell)["stopped-early"]
    assert run.err.index("went wrong") < run.err.index("[1/1]")
    cell = project(*LOCAL, "--keep-going").only
    assert {outcomes(cell)[name] for name in ("cudnn.create", "jax.gpu", "check.c")} == {"ok"}
    assert (verdict(cell), "stopped-early" in notes(cell)) == (("fail", "gpu-too-new"), False)


@pytest.mark.parametrize("during", ["probes", "checks"])
def test_a_failure_is_shown_at_once_and_outlives_an_interruption(project, doubles, during):
    if during == "probes":
        project.use(doubles("wrong-then-hang"))
    else:
        project.use(doubles("untouched"), "checks: {name: long, run: sleep 600}")
    with project.start(*LOCAL) as process:
        while {"probes": "went wrong", "checks": "Checking"}[
            during
        ] not in process.stderr.readline():
            assert process.poll() is None
        process.send_signal(signal.SIGTERM)
        process.communicate()
    document = json.loads((project.folder / "matrix-results/results.json").read_text())
    (cell,) = document["cells"]
    assert (process.returncode, document["complete"], cell["verdict"]) == (143, False, "fail")
    assert ("interrupted" in notes(cell), cell["features"]["matmul"]) == (True, "failed")


@pytest.mark.parametrize("size", [0, 2000])
def test_a_library_that_is_cut_short_is_named_with_its_wheel(project, doubles, size):
    site = make_env(project.folder / "venv", doubles(more=True))
    library = (site / "nvidia/all/lib/libcufft.so.12").resolve()
    library.write_bytes(library.read_bytes()[:size])
    record = site / "nvidia_cufft_cu12-11.2.dist-info/RECORD"
    project.write(f"{library.relative_to(site)},,", record)
    project.use_driver(doubles())
    (cell,) = project("check", "--python", "venv", "--json").json["cells"]
    assert (verdict(cell), cell["features"]["fft"]) == (("fail", "library-missing"), "failed")
    assert "nvidia-cufft-cu12==11.2" in cell["advice"]
    assert project("check", "--python", "venv", "--skip", "fft").code == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("features: {skip: [spares]}", "matrix.yaml:2.*Did you mean 'sparse'"),
        ("features: {skip: [mamba-ssm]}", "package:NAME"),
        ("features: {skip: fft, require: fft}", "both required and skipped"),
        ("features: [fft]", "features"),
        ("strict: maybe", "strict"),
    ],
)
def test_mistakes(project, text, words):
    project.write(f"matrix: {{cuda: 12.4}}\n{text}")
    run = project("plan")
    assert (run.code, bool(re.search(words, run.err))) == (2, True)
