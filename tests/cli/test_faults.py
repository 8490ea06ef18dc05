"""The failure paths, through the test double of the driver and its libraries."""

import json
import signal
import time

import pytest

from tests.support.command import loaded, not_ok, notes, outcomes, verdict

LOCAL = ("run", "--engine", "local")
SILENT = "cublas.sgemm float32 64x128x522"
LOUD = "cublas.sgemm float32 1x64x4"


def test_a_healthy_stack_passes_every_probe(project, doubles):
    project.probe_up_to(None)
    project.use(doubles(), "shapes: [{m: 5, n: 7, k: 9, batch: 2, dtype: float64}]")
    run = project(*LOCAL, "--json")
    cell = run.only
    assert (run.code, verdict(cell), run.json["cells"]) == (0, ("pass", "none"), [cell])
    assert cell["host"].items() >= {"gpu": "Test Double", "capability": "9.0"}.items()
    assert (cell["resolved"]["cuda"], cell["resolved"]["cudnn"]) == ("12.4", "9.1.0")
    assert loaded(cell).items() >= {"cudart": "12.4", "cublas": "12.4.5", "cudnn": "9.1.0"}.items()
    ran = {name for name, outcome in outcomes(cell).items() if outcome == "ok"}
    assert ran >= {
        *("driver", "runtime.context", "cublas.create", SILENT),
        "cublas.dgemm float64 2x77439x3",
        "cublas.gemm-ex float16 64x1x4",
        "cublas.sgemm-batched float32 8 of 4096x4096x3",
        "cublas.sgemm-strided-batched float32 8 of 4096x4096x3",
        "cublas.dgemm-batched float64 2 of 7x5x9",
        "cudnn.convolution float32 2x16x32x32 to 32",
    }
    assert f"[ok] {SILENT}" in (project.folder / "matrix-results" / cell["log"]).read_text()


def test_an_error_status_fails_and_the_rest_run_in_a_new_process(project, doubles):
    project.use(doubles("status"))
    run = project(*LOCAL)
    assert (run.code, verdict(run.only)) == (1, ("fail", "unknown"))
    assert f"cell: fail (unknown). {LOUD}: cublasSgemm_v2 returned" in run.out
    assert "CUBLAS_STATUS_EXECUTION_FAILED" in run.only["reason"]
    assert all(" 1x" in name for name in not_ok(run.only))


def test_success_with_untouched_output_is_wrong(project, doubles):
    project.use(doubles("untouched"))
    cell = project(*LOCAL).only
    assert (cell["verdict"], not_ok(cell)[SILENT]) == ("fail", "wrong")
    assert "left its output untouched" in cell["reason"]


def test_one_wrong_element_is_found(project, doubles):
    project.use(doubles("one-wrong"))
    cell = project(*LOCAL).only
    assert not_ok(cell) == {"cublas.sgemm float32 77439x2x3": "wrong"}
    assert "1 of 154878 elements are wrong" in cell["reason"]


def test_a_crash_keeps_what_came_before_and_after(project, doubles):
    project.use(doubles("crash"))
    cell = project(*LOCAL).only
    assert (cell["verdict"], not_ok(cell)[LOUD]) == ("fail", "crashed")
    assert "SIGSEGV" in cell["reason"]
    assert outcomes(cell)[SILENT] == outcomes(cell)["cudnn.create"] == "ok"
    assert "cublas" in loaded(cell)


def test_a_hang_times_out_and_two_end_the_stage(project, doubles):
    project.use(doubles("hang"), "timeout: 4")
    cell = project(*LOCAL).only
    assert (cell["verdict"], list(not_ok(cell).values())) == ("fail", ["timeout", "timeout"])
    assert cell["probes"][-1]["detail"].startswith(("after 2 time-outs", "needs"))


def test_endless_output_is_cut(project, doubles):
    project.use(doubles("chatter"), "timeout: 4")
    cell = project(*LOCAL).only
    assert not_ok(cell)[LOUD] == "timeout"
    assert (project.folder / "matrix-results" / cell["log"]).stat().st_size < 4_000_000


@pytest.mark.parametrize(
    ("fault", "expected", "code"),
    [
        ("no-memory", ("error", "out-of-memory"), 3),
        ("little-memory", ("error", "out-of-memory"), 3),
        ("killed", ("error", "out-of-memory"), 3),
        ("driver-mismatch", ("error", "driver-broken"), 3),
        ("hidden-from-cell", ("error", "gpu-not-visible"), 3),
        ("old-driver", ("fail", "driver-too-old"), 1),
    ],
)
def test_blame(project, doubles, fault, expected, code):
    project.use(doubles(fault))
    run = project(*LOCAL)
    assert (verdict(run.only), run.code) == (expected, code)


def test_a_library_with_no_code_for_the_gpu(project, doubles):
    expect = "expect: [{match: {cuda: 9.2}, verdict: fail, why: too old}]"
    project.use(doubles("no-native-code", cuda=9020), expect)
    run = project(*LOCAL)
    cell = run.only
    assert (verdict(cell), cell["expected"], run.code) == (("fail", "gpu-too-new"), "too old", 0)
    assert (not_ok(cell)[SILENT], not_ok(cell)[LOUD]) == ("wrong", "failed")
    assert cell["advice"] == "Use CUDA 11.8 or newer on this GPU."


def test_compiling_is_announced_kept_and_not_taken_for_a_hang(project, doubles):
    project.use(doubles("jit", cuda=10020), "timeout: 3.5")
    first = project(*LOCAL)
    create = next(probe for probe in first.only["probes"] if probe["name"] == "cublas.create")
    assert (create["outcome"], create["seconds"] > 3.5) == ("ok", True)
    assert "The driver is compiling PTX" in first.err
    assert "which took" in notes(first.only)["jit"]
    project.use(doubles("jit", cuda=10020), "expect: [{match: {name: cell}}]")
    second = project(*LOCAL)
    assert (second.code, "compiling" in second.err) == (0, False)
    assert "in an earlier run" in notes(second.only)["jit"]
    assert "unexpected-pass" in second.out


def test_compiling_that_runs_out_of_time_is_an_error(project, doubles):
    project.use(doubles("endless-jit", cuda=10020), "jit_timeout: 3")
    assert verdict(project(*LOCAL).only) == ("error", "jit-timeout")


@pytest.mark.parametrize(
    ("settings", "fix"),
    [
        ({"fault": "batch-limit", "cuda": 10000, "capability": 70}, "Fixed in CUDA 10.1"),
        ({"fault": "float-exception", "cuda": 12010}, "12.4.5.8"),
    ],
)
def test_known_issues(project, doubles, settings, fix):
    project.probe_up_to(None)
    project.use(doubles(**settings))
    cell = project(*LOCAL).only
    assert (verdict(cell), fix in cell["advice"]) == (("fail", "known-bug"), True)
    lacks_type = outcomes(cell)["cublas.gemm-ex bfloat16 1024x1024x1024"] == "skipped"
    assert lacks_type == ("capability" in settings)


def test_a_nan_in_a_half_precision_convolution(project, doubles):
    project.probe_up_to(80_000_000)
    project.use(doubles("half-nan"))
    cell = project(*LOCAL).only
    assert (cell["verdict"], "is nan" in cell["reason"]) == ("fail", True)
    assert all(name.startswith("cudnn.convolution float16") for name in not_ok(cell))


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interruption_keeps_the_finished_cells(project, doubles, number, code):
    project.use_driver(doubles())
    cells = [f"{{path: {doubles(fault)}/cuda}}" for fault in ("old-driver", "hang")]
    project.write(f"matrix: {{cuda: [{', '.join(cells)}]}}")
    # Beforehand, since either cell may get the GPU first.
    assert project(*LOCAL, "--only", "*old-driver*", "--out", "first").code == 1
    with project.start(*LOCAL) as process:
        while not process.stderr.readline().startswith("  Probing"):
            assert process.poll() is None
        time.sleep(1)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    document = json.loads((project.folder / "matrix-results/results.json").read_text())
    assert (process.returncode, document["complete"], len(document["cells"])) == (code, False, 1)
