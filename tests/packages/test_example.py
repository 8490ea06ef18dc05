"""Real packages: cuBLAS and CuPy on two CUDA versions, as the repository's matrix.yaml has them."""

import os
import shutil
import subprocess
import sys
import venv

import pytest
import yaml

from tests.support.command import ROOT, loaded, not_ok, notes, outcomes

pytestmark = pytest.mark.packages
CUBLAS = {"9.2": "9.2", "11.8": "11.11.3", "12.4": "12.4.5"}
SMALL = "matrix: {include: [{name: cell, cuda: 9.2, python: 3.12}]}\ngpu: optional\n"


def assert_untested_on_the_requested_libraries(cell):
    cuda = cell["requested"]["cuda"]
    assert (cell["verdict"], not_ok(cell)) == ("untested", {})
    assert loaded(cell)["cudart"].startswith(cuda)
    assert loaded(cell)["cublas"].startswith(CUBLAS[cuda])
    foreign = {x["library"] for x in cell["loaded"] if not x["path"].startswith("<prefix>/")}
    assert foreign <= {"cuda"}  # the driver, on a machine that has one


@pytest.mark.docker
@pytest.mark.integration
def test_the_example_builds_one_image_a_cell_from_shared_layers(online, daemon):
    shutil.copy(ROOT / "matrix.yaml", online.folder)
    assert online("plan", "--resolve", "--json").json["bytes"] < 2e9
    run = online("run")
    assert (run.code, len(run.results)) == (0, 5)
    for cell in run.results:
        assert_untested_on_the_requested_libraries(cell)
    cublas, cupy = run.by_id["cublas-cuda12.4-py3.12"], run.by_id["cupy-13.6-cuda12.4-py3.12"]
    assert outcomes(cupy)["cupy.import"] == "ok"

    one, other = (daemon.images.get(c["image"]).attrs["RootFS"]["Layers"] for c in (cublas, cupy))
    # All but NumPy or CuPy, and the probes above that.
    assert one[:-2] == other[:-2]
    show = ["python", "-c", "import cupy; print(cupy.__version__)"]
    alone = daemon.containers.run(cupy["image"], show, remove=True, network_mode="none")
    assert alone == b"13.6.0\n"
    assert "://" not in (online.folder / "matrix.lock").read_text()

    again = online("build", "--locked", "--json", UV_OFFLINE="1")
    assert [cell["image"] for cell in again.json["cells"]] == [c["image"] for c in run.results]
    assert not any(word in again.err for word in ("Fetching", "Adding", "Building"))


@pytest.mark.docker
def test_link_makes_a_thin_image(online, daemon):
    online.write(SMALL)
    cell = online("run", "--engine", "docker", "--link").only
    assert_untested_on_the_requested_libraries(cell)
    assert daemon.images.get(cell["image"]).attrs["Size"] < 200e6


def test_the_local_engine_with_the_user_s_packages_and_checks(online):
    online.write("import sys\ndef test_it(): assert sys.version_info[:2] == (3, 12)", "test_it.py")
    online.write("""
        matrix: {cuda: [12.4, 12.4.1, 12.7], python: 3.12}
        packages: [pytest]
        checks: [{name: unit, run: pytest -q -p no:cacheprovider}]
        gpu: optional
    """)
    run = online("run", "--engine", "local", LD_LIBRARY_PATH="/nowhere", PYTHONPATH="/nowhere")
    short, full, hole = run.results
    assert_untested_on_the_requested_libraries(short)
    assert (run.code, outcomes(short)["check.unit"], hole["verdict"]) == (0, "ok", "unavailable")
    # Cells that resolve alike are probed once.
    assert (short["fingerprint"], run.err.count("Probing")) == (full["fingerprint"], 1)


def test_the_probes_run_on_python_3_6(online, doubles):
    folder = f"{{path: {doubles()}/cuda}}"
    online.use_driver(doubles())
    online.write(f"""
        matrix: {{cuda: {folder}, cudnn: {folder}, python: 3.6}}
        checks: [{{name: runs, run: "true"}}]
    """)
    cell = online("run", "--engine", "local").only
    assert (cell["verdict"], cell["resolved"]["python"][:4]) == ("pass", "3.6.")


def test_a_file_that_is_not_the_locked_one_is_refused(online):
    online.write(SMALL + "packages: [six]")
    online("lock")
    path = online.folder / "matrix.lock"
    (six,) = (
        w for w in yaml.safe_load(path.read_text())["cells"]["cell"]["wheels"] if w["name"] == "six"
    )
    path.write_text(path.read_text().replace(six["sha256"], "0" * 64))
    cell = online("run", "--engine", "local").only
    assert (cell["verdict"], "Hash mismatch" in cell["reason"]) == ("error", True)


@pytest.mark.docker
@pytest.mark.integration
def test_the_user_s_template_is_built_on_top(online, daemon):
    online.write(SMALL + "template: my.j2\nchecks: [{name: copied, run: grep 9.2.148 /made /note}]")
    online.write("FROM {{ parent }}\nCOPY note /note\nRUN echo {{ cuda }} > /made\n", "my.j2")
    online.write("9.2.148", "note")
    assert outcomes(online("run", "--engine", "docker", "--link").only)["check.copied"] == "ok"
    online.write("FROM {{ parent }}\nRUN echo broken; false\n", "my.j2")
    cell = online("run", "--engine", "docker", "--link").only
    assert (cell["verdict"], "broken" in cell["reason"]) == ("error", True)
    assert "no-template" in notes(online("run", "--engine", "local").only)


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.integration
def test_installed_elsewhere_it_runs_the_job(online, tmp_path, source):
    def call(*command):
        subprocess.run(command, check=True, cwd=tmp_path)

    checkout = tmp_path / "checkout"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "matrix-results")
    shutil.copytree(ROOT, checkout, ignore=ignored)
    uv = (sys.executable, "-m", "uv", "--cache-dir", online.cache / "uv")
    if source == "wheel":
        call(*uv, "build", "--python", sys.executable, checkout)
        (requirement,) = checkout.glob("dist/*.whl")
    else:
        if not shutil.which("git"):
            pytest.skip("no git")
        git = ("git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.org")
        for arguments in (
            ["init", "-q"],
            ["add", "."],
            ["commit", "-q", "--no-gpg-sign", "-m", "x"],
        ):
            call(*git, *arguments)
        requirement = f"git+file://{checkout}"
    venv.create(tmp_path / "elsewhere", symlinks=True)
    call(*uv, "pip", "install", "--python", tmp_path / "elsewhere/bin/python", requirement)
    shutil.rmtree(checkout)

    online.program = [tmp_path / "elsewhere/bin/matrix"]
    online.write(SMALL)
    assert_untested_on_the_requested_libraries(online("run", "--engine", "local").only)
    assert "<dialog" in (online.folder / "matrix-results/results.html").read_text()
    assert "FROM" in online("export", "cell").out
    (site,) = tmp_path.glob("elsewhere/lib/*/site-packages")
    assert not {"probes", "images", "matrix_probes", "tests"} & set(os.listdir(site))
