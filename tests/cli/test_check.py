"""`matrix check`, on the test double and the stand-in for JAX."""

import os
import shutil
import venv

import pytest

from tests.support.command import verdict
from tests.support.environment import make_env, snapshot

CHECK = ("check", "--python", "venv")


def only(outcome):
    (cell,) = outcome.json["cells"]
    return cell


def test_a_healthy_environment_passes_and_its_files_are_named(project, doubles):
    make_env(project.folder / "venv", doubles())
    project.use_driver(doubles())
    before, other = snapshot(project.folder), doubles(cudnn=91400) / "cuda"
    path = f"{project.folder}/venv/bin:{os.environ['PATH']}"
    check = project("check", PATH=path, LD_LIBRARY_PATH=f"{doubles()}/driver:{other}")
    lines = [" ".join(line.split()) for line in check.out.splitlines()]
    assert (check.code, lines[-1][:10]) == (0, "pass. All ")
    assert "ok cuDNN cuDNN 9.1.0; 1 result right" in lines
    cudnn = lines.index("cudnn 9.1.0 nvidia/all/lib/libcudnn.so.9 (the environment)")
    assert lines[cudnn + 1] == f"shadows {other}/libcudnn.so.9 (LD_LIBRARY_PATH)"
    assert snapshot(project.folder) == before


def test_the_entry_that_lets_another_cudnn_in_is_named(project, doubles):
    site = make_env(project.folder / "venv", doubles(), "mixes")
    shutil.copy(doubles() / "cuda/libcudnn.so.9", site / "nvidia/all/lib/libcudnn_graph.so.9")
    shutil.copy(doubles(cudnn=91400) / "cuda/libcudnn.so.9", project.folder / "libcudnn_graph.so.9")
    (project.folder / "links").mkdir()
    (project.folder / "links/libcudnn_graph.so.9").symlink_to("../libcudnn_graph.so.9")
    check = project(*CHECK, "--json", LD_LIBRARY_PATH="links")
    assert (check.code, verdict(only(check))) == (1, ("fail", "library-mismatch"))
    assert only(check)["advice"].startswith("LD_LIBRARY_PATH puts /")
    assert "/links ahead of the environment's own" in only(check)["advice"]


def test_the_first_stage_that_breaks_with_advice_that_needs_no_configuration(project, doubles):
    make_env(project.folder / "venv", doubles(), "breaks")
    check = project(*CHECK)
    assert (check.code, "fail (library-missing), at the stage 'import'." in check.out) == (1, True)
    assert "libcusolver.so.11" in check.out
    assert not any(word in check.out for word in ("cell", "`auto`", "<env>"))


def test_messages_with_one_remedy_in_a_cell_each_keep_their_own_here(project, doubles):
    make_env(project.folder / "venv", doubles(), "lacks-libdevice")
    assert "xla_gpu_cuda_data_dir" in only(project(*CHECK, "--json"))["advice"]


def test_an_environment_with_no_cuda_is_told_how_to_get_one(project):
    venv.create(project.folder / "venv", symlinks=True)
    check = project(*CHECK)
    if "ok      CUDA runtime" in check.out:
        pytest.skip("this machine has a CUDA of its own")
    assert (check.code, "fail (library-missing)" in check.out) == (1, True)
    assert ("`matrix suggest`" in check.out, "`--python PATH`" in check.out) == (True, True)
    assert "cell" not in check.out


def test_a_hidden_gpu(project, doubles):
    make_env(project.folder / "venv", doubles())
    project.use_driver(doubles())
    check = project(*CHECK, "--json", CUDA_VISIBLE_DEVICES="1")
    cell = only(check)
    assert (check.code, verdict(cell), cell["rung"]) == (
        3,
        ("untested", "gpu-not-visible"),
        "driver",
    )
    assert ("is '1'" in cell["reason"], "0 (Test Double)" in cell["advice"]) == (True, True)


def test_a_full_gpu_lists_who_holds_it(project, doubles):
    double = doubles("no-memory", nvml=True)
    project.use_driver(double)
    # With no framework and no NumPy there, the system's CUDA is probed from our own Python.
    venv.create(project.folder / "venv", symlinks=True)
    check = project(*CHECK, LD_LIBRARY_PATH=f"{double}/driver:{double}/cuda")
    assert (check.code, "error (out-of-memory), at the stage 'CUDA runtime'" in check.out) == (
        3,
        True,
    )
    assert "The GPU has 40 of 16384 MiB free." in check.out
    assert f"process {os.getpid()} (" in check.out
    assert ") holds 15360 MiB" in check.out
    assert "What to do: Other processes hold" in check.out


def test_its_json_is_a_results_file(project, doubles):
    make_env(project.folder / "venv", doubles())
    check = project(*CHECK, "--json", "--framework", "JAX", "--framework", "pytorch")
    assert [cell["verdict"] for cell in check.json["cells"]] == ["untested", "unavailable"]
    project.write(check.out, "results.json")
    assert "PyTorch is not installed" in project("report", "results.json").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--python", "nowhere"], "does not exist"),
        (["--framework", "tourch"], "Did you mean 'torch'?"),
        (["--timeout", "nan"], "not a number of seconds"),
    ],
)
def test_bad_usage(project, arguments, message):
    check = project("check", *arguments)
    assert (check.code, message in check.err) == (2, True)
