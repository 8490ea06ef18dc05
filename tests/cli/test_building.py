"""Packages from a folder, a file or a repository, really built and installed."""

import subprocess

import pytest

from tests.support.command import Project, outcomes, verdict
from tests.support.environment import snapshot
from tests.support.index import wheel
from tests.support.installable import TO_HOPPER, Installable

LOCAL = ("run", "--engine", "local")
# A build back end of its own, which notes the cell that it ran in and leaves a file behind.
BACK_END = """
import ctypes, os, zipfile
def build_wheel(folder, *_, **__):
    import numpy
    open("litter", "w")
    ctypes.CDLL("libcudart.so.12")
    flavour = os.environ.get("FLAVOUR")
    exec(open("lib.py").read())
    name = "lib-1.0-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(folder, name), "w") as wheel:
        wheel.writestr("lib.py", open("lib.py").read() + f"\\nFLAVOUR = {flavour!r}")
        about = "Metadata-Version: 2.1\\nName: lib\\nVersion: 1.0"
        wheel.writestr("lib-1.0.dist-info/METADATA", about)
        wheel.writestr("lib-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr("lib-1.0.dist-info/RECORD", "")
    return name
"""
PYPROJECT = """
[project]
name = "lib"
version = "1.0"
dependencies = ["helper"]
[build-system]
requires = []
build-backend = "back_end"
backend-path = ["."]
"""


@pytest.fixture(scope="module")
def index(doubles, tmp_path_factory):
    with Installable(doubles, tmp_path_factory.mktemp("index")) as index:
        index.add_cuda("12.4.1", TO_HOPPER)
        for name in ("setuptools", "wheel", "packaging", "helper"):
            index.add(name, "1.0", files={f"{name}.py": ""})
        yield index


@pytest.fixture
def project(index, tmp_path):
    project = Project(tmp_path / "project", index.folder / "cache")
    index.serve(project)
    for name, text in {
        "back_end.py": BACK_END,
        "pyproject.toml": PYPROJECT,
        "lib.py": "X = 1",
    }.items():
        project.write(text, f"source/{name}")
    return project


def run(project, package, claim="lib.X == 1", axes=""):
    project.write(f"""
        matrix: {{cuda: 12.4, {axes}}}
        packages: ["{package}"]
        checks: [{{name: own, run: "python -c 'import os, lib; assert {claim}'"}}]
    """)
    return project(*LOCAL)


def git(folder, *arguments):
    who = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    subprocess.run(["git", *who, *arguments], cwd=folder, check=True, capture_output=True)


def test_a_folder_is_built_again_when_it_changes_and_never_written_to(project):
    before = snapshot(project.folder / "source")
    first = run(project, "./source", "lib.X == 1; import helper").only
    assert (outcomes(first)["check.own"], snapshot(project.folder / "source")) == ("ok", before)
    assert "Building lib" not in run(project, "./source").err
    project.write("X = 2", "source/lib.py")
    again = project(*LOCAL, "--locked").only
    assert (verdict(again), again["cached"]) == (("fail", "check-failed"), False)
    assert again["fingerprint"] != first["fingerprint"]


def test_each_cell_has_a_build_of_its_own(project):
    claim = 'lib.FLAVOUR == os.environ[\\"FLAVOUR\\"]'
    cells = run(project, "-e ./source", claim, "variables: {FLAVOUR: [a, b]}").results
    assert [outcomes(cell)["check.own"] for cell in cells] == ["ok", "ok"]


def test_a_build_that_fails_is_the_cell_s_failure(project):
    project.write("raise ValueError('needs another CUDA')", "source/lib.py")
    cell = run(project, "./source").only
    assert (verdict(cell), "needs another CUDA" in cell["reason"]) == (
        ("fail", "build-failed"),
        True,
    )


def test_a_repository_stays_at_the_commit_in_the_lock(project):
    source = project.folder / "source"
    for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "one"]):
        git(source, *command)
    package = f"lib @ git+{source.as_uri()}@main"
    assert outcomes(run(project, package).only)["check.own"] == "ok"
    project.write("X = 2", "source/lib.py")
    git(source, "commit", "-am", "two")
    assert outcomes(run(project, package, axes="variables: {}").only)["check.own"] == "ok"
    project("lock", "--upgrade")
    assert outcomes(run(project, package).only)["check.own"] == "failed"


def test_a_wheel_from_a_file_or_a_url(project, index):
    name, data = wheel("lib", "1.0", ["helper"], files={"lib.py": "import helper\nX = 1"})
    (project.folder / name).write_bytes(data)
    index.files[f"/direct/{name}"] = data
    for package in (f"./{name}", f"{index.url}/direct/{name}"):
        assert outcomes(run(project, package).only)["check.own"] == "ok"
