"""`env:` and `path:` cells, and the framework's probes, with a stand-in for JAX."""

import shutil

import pytest

from tests.support.command import loaded, not_ok, outcomes, verdict
from tests.support.environment import make_env, snapshot

LOCAL = ("run", "--engine", "local")


@pytest.fixture
def env(project, doubles):
    def env(behaviour="works", more=""):
        project.write(
            f"matrix: {{include: [{{env: venv, framework: jax, {more}}}]}}\ngpu: optional"
        )
        return make_env(project.folder / "venv", doubles(), behaviour)

    return env


def test_an_environment_is_probed_without_the_resolver_and_left_untouched(project, doubles, env):
    env()
    for module in ("rattler", "uv"):
        project.write("raise ImportError", f"blocked/{module}.py")
    project.use_driver(doubles())
    before = snapshot(project.folder / "venv")
    cell = project(*LOCAL, PYTHONPATH="blocked").only
    assert verdict(cell) == ("pass", "none")
    assert [cell["resolved"][key] for key in ("version", "cuda", "cudnn")] == [
        "0.7.1",
        "12.4",
        "9.1.0",
    ]
    assert outcomes(cell)["jax.matmul float32 131072 of 1x1x1"] == "ok"
    assert "jax.cpu-control matmul" not in outcomes(cell)
    assert cell["variables"]["LD_LIBRARY_PATH"].endswith("/driver")
    assert snapshot(project.folder / "venv") == before
    assert not (project.folder / "matrix.lock").exists()


def test_a_swapped_cudnn_replaces_the_one_that_the_framework_finds_beside_itself(
    project, doubles, env
):
    env(more=f"cudnn: {{path: {doubles(cudnn=91400)}/cuda}}")
    before = snapshot(project.folder / "venv")
    cell = project(*LOCAL).only
    (cudnn,) = (library for library in cell["loaded"] if library["library"] == "cudnn")
    assert (cudnn["version"], cudnn["used_by"]) == ("9.14.0", ["native", "jax"])
    assert (cell["verdict"], outcomes(cell)["jax.cpu-control convolution"]) == ("untested", "ok")
    assert snapshot(project.folder / "venv") == before


def test_an_environment_that_mixes_two_cudnns_fails(project, doubles, env):
    env("mixes")
    system = project.folder / "system"
    system.mkdir()
    shutil.copy(doubles(cudnn=91400) / "cuda/libcudnn.so.9", system / "libcudnn_graph.so.9")
    cell = project(*LOCAL, LD_LIBRARY_PATH=str(system)).only
    assert (verdict(cell), "mixed cuDNN" in cell["reason"]) == (("fail", "library-mismatch"), True)


def test_a_cpu_fallback_is_no_pass_and_brings_the_cpu_control(project, doubles, env):
    env("falls-back")
    project.use_driver(doubles())
    cell = project(*LOCAL).only
    assert (verdict(cell), not_ok(cell)) == (("fail", "gpu-not-visible"), {"jax.gpu": "cpu"})
    assert outcomes(cell)["jax.cpu-control matmul"] == "ok"


def test_a_right_result_that_lies_on_the_cpu_is_no_pass(project, doubles, env):
    env("moves-to-cpu")
    project.use_driver(doubles())
    cell = project(*LOCAL).only
    assert (cell["verdict"], set(not_ok(cell).values())) == ("fail", {"cpu"})


@pytest.mark.parametrize(
    ("behaviour", "more", "expected", "words"),
    [
        ("breaks", "", ("fail", "library-missing"), "libcusolver.so.11"),
        ("needs-driver", "", ("untested", "none"), "jax.import cannot work without one"),
        ("works", "cuda: 12.8", ("fail", "library-mismatch"), "loaded 12.4"),
        ("works", "python: 3.6", ("unavailable", "no-build"), "not 3.6"),
    ],
)
def test_without_a_gpu(project, env, behaviour, more, expected, words):
    env(behaviour, more)
    cell = project(*LOCAL).only
    assert (verdict(cell), words in cell["reason"]) == (expected, True)


def test_what_is_not_there_is_unavailable_and_stops_no_other_cell(project, doubles, env):
    env()
    project.write(f"""
        matrix:
          include:
            - {{env: gone}}
            - {{env: venv, framework: torch}}
            - {{cuda: {{path: venv/bin}}}}
            - {{cuda: {{path: {doubles()}/cuda}}}}
        gpu: optional
    """)
    run = project(*LOCAL)
    assert (run.code, [c["verdict"] for c in run.results]) == (
        3,
        ["unavailable"] * 3 + ["untested"],
    )
    assert "PyTorch is not installed in venv" in run.out


def test_only_the_families_are_taken_from_a_folder(project, doubles):
    shutil.copytree(doubles() / "cuda", project.folder / "cuda/lib64", symlinks=True)
    project.write("not a library", "cuda/lib64/libc.so.6")
    project.write("matrix: {cuda: {path: cuda}}")
    run = project(*LOCAL)
    assert (run.code, run.only["verdict"]) == (3, "untested")
    assert loaded(run.only) == {"cublas": "12.4.5", "cudart": "12.4"}


def test_checks_run_in_the_project_and_record_what_they_load(project, doubles):
    project.write("import ctypes; ctypes.CDLL('libcublas.so.12'); print('mine')", "load.py")
    project.write(f"""
        matrix:
          include:
            - {{name: good, cuda: &cuda {{path: {doubles()}/cuda}}}}
            - {{name: bad, cuda: *cuda, checks: [{{name: unit, run: "echo 2 failed; exit 1"}}]}}
            - {{name: slow, cuda: *cuda, checks: [{{name: unit, run: sleep 60, timeout: 1}}]}}
            - name: waits
              cuda: *cuda
              checks:
                - {{name: says, run: "echo no CUDA-capable device is detected; exit 1"}}
                - {{name: declares, run: exit 1, needs_gpu: true}}
        checks: [{{name: load, run: python3 load.py}}]
    """)
    cells = project(*LOCAL).by_id
    assert {name: verdict(cell) for name, cell in cells.items()} == {
        "good": ("untested", "none"),
        "bad": ("fail", "check-failed"),
        "slow": ("fail", "check-failed"),
        "waits": ("untested", "none"),
    }
    assert cells["bad"]["reason"].endswith("status 1: 2 failed.")
    assert [x["library"] for x in cells["good"]["loaded"] if "check.load" in x["used_by"]] == [
        "cublas"
    ]
    assert (project.folder / "matrix-results/logs/good.check.load.log").read_text() == "mine\n"


def test_a_numpy_that_cannot_be_imported_is_the_environment_s_failure(project, env):
    (env() / "numpy/__init__.py").write_text("import ctypes; ctypes.CDLL('libgfortran.so.99')")
    cell = project(*LOCAL).only
    assert (verdict(cell), not_ok(cell)) == (
        ("fail", "library-missing"),
        {"numpy.import": "failed"},
    )
