import subprocess
import sys

import pytest


def test_plan_lists_the_cells_offline(project):
    project.write("matrix: {cuda: [11.8, 12.4], framework: torch==2.6}")
    plan = project("plan", "--json", "--only", "*12.4", UV_OFFLINE="1")
    request = {"framework": "torch", "version": "2.6", "cuda": "12.4", "cudnn": "auto"}
    assert plan.json == {
        "cells": [{"id": "torch-2.6-cuda12.4", "requested": request | {"python": "auto"}}]
    }
    assert not project.cache.exists()
    assert project("plan").out.endswith("2 cells\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], "Did you mean 'run'?"),
        (["-c", "x.yaml", "run"], "goes after the command"),
        (["run", "-c", "matrix.yml"], "Did you mean -c matrix.yaml?"),
        (["run", "-c", "."], "cannot read ."),
        (
            ["run", "-c", "bad.yaml"],
            "bad.yaml:2: unknown key 'cudaa' in matrix. Did you mean 'cuda'?",
        ),
        (["run", "--only", "cublas-cuda12.5"], "Did you mean 'cublas-cuda12.4'?"),
        (["run", "--out", "matrix.yaml"], "cannot write"),
        (["run", "--gpus", "0"], "'0' names no GPU"),
        (["run", "--engine", "local", "--locked"], "does not cover cublas-cuda11.8"),
        (["shell", "cublas*"], "matches 2 cells"),
        (["init"], "matrix.yaml exists"),
    ],
)
def test_bad_usage_exits_2_with_a_message(project, arguments, message):
    project.write("matrix: {cuda: [11.8, 12.4]}")
    project.write("matrix:\n  cudaa: 12", "bad.yaml")
    outcome = project(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err


def test_help_imports_nothing_heavy():
    code = "import sys, cuda_matrix.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"docker", "rattler", "rich", "jinja2", "numpy", "yaml"} & set(modules)


def test_a_dead_daemon_is_an_error_or_a_reason_to_run_locally(project, doubles):
    project.write(f"matrix: {{cuda: {{path: {doubles()}/cuda}}}}\ngpu: optional")
    dead = f"unix://{project.folder}/nothing.sock"
    asked = project("run", "--engine", "docker", DOCKER_HOST=dead)
    assert (asked.code, asked.only["verdict"], asked.only["cause"]) == (3, "error", "engine")
    auto = project("run", DOCKER_HOST=dead)
    assert (auto.code, auto.only["engine"]) == (0, "local")
    assert "Engine: local, since no Docker daemon answers" in auto.err


def test_a_cache_that_cannot_be_written_is_an_error(project, doubles):
    project.write(f"matrix: {{cuda: [12.4, {{path: {doubles()}/cuda}}]}}")
    run = project(
        "run", "--engine", "local", MATRIX_CACHE_DIR=str(project.folder / "matrix.yaml/x")
    )
    assert (run.code, [cell["cause"] for cell in run.results]) == (3, ["disk", "disk"])
