"""No failure is lost between runs that share a folder."""

import json
import os
import signal
import time

import pytest

LOCAL = ("run", "--engine", "local")
WAIT = "touch began-$(basename $HOME); while test -e hold; do sleep 0.1; done"


@pytest.fixture
def gated(project, doubles):
    """Two cells without a GPU, whose check waits while `hold` exists and fails if `broken` does."""
    project.write(f"""
        x-cuda: &cuda {{path: {doubles()}/cuda}}
        matrix: {{include: [{{name: a, cuda: *cuda}}, {{name: b, cuda: *cuda}}]}}
        gpu: optional
        checks: [{{name: own, run: "{WAIT}; test ! -e broken"}}]
    """)
    return project


def held(project, *commands):
    for mark in project.folder.glob("began-*"):
        mark.unlink()
    project.write("", "hold")
    processes = [project.start(*LOCAL, *command) for command in commands]
    while len(list(project.folder.glob("began-*"))) < len(processes):
        assert all(process.poll() is None for process in processes)
        time.sleep(0.05)
    return processes


def stored(project):
    return json.loads((project.folder / "matrix-results/results.json").read_text())


def test_a_baseline_that_the_run_overwrites_stands_until_it_is_met(gated):
    gated(*LOCAL)
    gate = (*LOCAL, "--baseline", "matrix-results/results.json")
    broken = gated.write("", "broken")
    assert [gated(*gate).code for _ in range(2)] == [1, 1]
    broken.unlink()
    assert gated(*gate).code == 0
    assert not (gated.folder / "matrix-results/.baseline.json").exists()


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_run_that_ends_early_leaves_no_earlier_pass(gated, ending):
    gated(*LOCAL)
    (process,) = held(gated, ["--only", "a"])
    os.kill(process.pid, ending)
    (gated.folder / "hold").unlink()
    process.communicate()
    assert (stored(gated)["complete"], stored(gated)["cells"]) == (False, [])
    assert not (gated.folder / "matrix-results/results.html").exists()


def test_two_parts_at_once_leave_the_cells_of_both(gated):
    processes = held(gated, ["--only", "a"], ["--only", "b"])
    (gated.folder / "hold").unlink()
    for process in processes:
        process.communicate()
    whole = stored(gated)
    assert (whole["complete"], sorted(cell["id"] for cell in whole["cells"])) == (True, ["a", "b"])
    assert [cell["id"] for cell in gated(*LOCAL, "--only", "a").results] == ["a"]
