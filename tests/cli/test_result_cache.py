"""Observations between runs. Whatever can change them must make the cell run again."""

import os
import shutil

import pytest

from tests.support.command import Project, outcomes, verdict
from tests.support.environment import make_env

LOCAL = ("run", "--engine", "local")


def test_a_pass_is_kept_marked_and_judged_afresh_until_the_driver_changes(project, doubles):
    project.use(doubles())
    first = project(*LOCAL).only
    project.use(doubles(), "expect: [{match: {name: cell}}]")
    again = project(*LOCAL)
    assert (first["verdict"], first["cached"], "Probing" in again.err) == ("pass", False, False)
    assert again.only == first | {"cached": True, "notes": again.only["notes"]}
    assert ("unexpected-pass" in again.out, "cached" in again.out) == (True, True)
    assert "[ok] driver" in (project.folder / "matrix-results" / first["log"]).read_text()

    project.use_driver(doubles("hidden-from-cell", driver=590))
    assert verdict(project(*LOCAL).only) == ("error", "gpu-not-visible")


def test_a_failure_is_kept_and_an_error_is_not(project, doubles):
    project.use_driver(doubles())
    cells = [f"{{path: {doubles(fault)}/cuda}}" for fault in ("old-driver", "no-memory")]
    project.write(f"matrix: {{cuda: [{', '.join(cells)}]}}")
    project(*LOCAL)
    found = [(cell["verdict"], cell["cached"]) for cell in project(*LOCAL).results]
    assert found == [("fail", True), ("error", False)]


def test_checks_run_every_time(project, doubles):
    project.write(f"""
        matrix: {{cuda: {{path: {doubles()}/cuda}}}}
        checks: [{{name: flag, run: test ! -e flag}}]
    """)
    first = project(*LOCAL).only
    project.write("", "flag")
    again = project(*LOCAL)
    assert (first["verdict"], verdict(again.only)) == ("untested", ("fail", "check-failed"))
    assert (again.only["cached"], "Probing" in again.err) == (True, False)
    assert list(outcomes(again.only)) == list(outcomes(first))


@pytest.fixture(scope="module")
def probed(tmp_path_factory, doubles):
    """An environment whose JAX obeys a file outside it."""
    root = tmp_path_factory.mktemp("probed")
    project = Project(root / "project", root / "cache")
    project.site = make_env(project.folder / "venv", doubles())
    project.orders = project.write("", "orders")
    with (project.site / "jax.py").open("a") as source:
        source.write(f"exec(open({str(project.orders)!r}).read())\n")
    for name in ("libraries", "code", "checkout"):
        (project.folder / name).mkdir()
    (project.site / "editable.pth").write_text(f"{project.folder}/checkout\n")
    project.variables |= {"LD_LIBRARY_PATH": "libraries", "PYTHONPATH": "code"}
    return project


@pytest.fixture
def kept(probed):
    probed.orders.write_text("")
    probed.write("matrix: {include: [{env: venv, framework: jax}]}")
    assert probed(*LOCAL).only["verdict"] == "untested"
    return probed


def upgrade(project):
    (project.site / "other-2.0.dist-info").mkdir()
    (project.site / "other-2.0.dist-info/RECORD").touch()


def edit_and_put_the_time_back(project):
    path = project.site / "jaxlib/__init__.py"
    status = path.stat()
    path.write_text(path.read_text().replace("Test Double", "Best Double"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def damage_the_record(project):
    for path in (project.cache / "observations").glob("*.json"):
        path.write_text(path.read_text()[:500])


CHANGES = {
    "an upgrade": upgrade,
    "an edit that hides itself": edit_and_put_the_time_back,
    "a new library on the path": lambda p: p.write("", "libraries/libnew.so.1"),
    "a new module on the path": lambda p: p.write("", "code/new.py"),
    "an editable checkout": lambda p: p.write("", "checkout/package/new.py"),
    "a variable": lambda p: p.variables.update(XLA_FLAGS="--new"),
    "a setting": lambda p: p.write("matrix: {include: [{env: venv, framework: jax}]}\ntimeout: 99"),
    "a damaged record": damage_the_record,
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_makes_an_environment_run_again(kept, change):
    CHANGES[change](kept)
    assert kept(*LOCAL).only["cached"] is False


def test_what_does_not(kept):
    kept.write("", "checkout/results.csv")
    kept.write("", kept.site / "__pycache__/new.pyc")
    assert kept(*LOCAL, UNRELATED="1").only["cached"] is True


def test_fresh_runs_again_and_its_error_ends_the_older_record(kept):
    kept.orders.write_text(f"import os\nif os.path.exists('{kept.folder}/full'): raise MemoryError")
    kept(*LOCAL)
    full = kept.write("", "full")
    assert kept(*LOCAL).only["cached"] is True
    assert kept(*LOCAL, "--fresh").only["verdict"] == "error"
    assert kept(*LOCAL).only["verdict"] == "error"
    full.unlink()


def test_files_that_change_under_the_probes_are_not_vouched_for(kept):
    new = kept.site / "meanwhile.py"
    kept.orders.write_text(f"open({str(new)!r}, 'w')")
    kept(*LOCAL, "--fresh")
    new.unlink()
    assert kept(*LOCAL).only["cached"] is False


def test_a_library_that_was_loaded_from_anywhere_else_is_watched(kept, doubles):
    library = shutil.copy(doubles() / "cuda/libcudnn.so.9", kept.folder / "libnccl.so.2")
    kept.orders.write_text(f"import ctypes; ctypes.CDLL({str(library)!r})")
    kept(*LOCAL, "--fresh")
    assert kept(*LOCAL).only["cached"] is True
    shutil.copy(doubles(cudnn=91400) / "cuda/libcudnn.so.9", library)
    assert kept(*LOCAL).only["cached"] is False


def test_a_folder_s_library_replaced_by_one_of_the_same_size_and_time(project, doubles):
    folder = shutil.copytree(doubles() / "cuda", project.folder / "cuda", symlinks=True)
    project.write("matrix: {cuda: {path: cuda}}")
    assert project(*LOCAL).only["verdict"] == "untested"
    library = (folder / "libcublas.so.12").resolve()
    status = library.stat()
    (folder / "new").write_bytes(bytes(status.st_size))
    os.utime(folder / "new", ns=(status.st_atime_ns, status.st_mtime_ns))
    (folder / "new").replace(library)
    assert project(*LOCAL).only["verdict"] == "fail"


@pytest.mark.parametrize(
    ("name", "use"), [("libplain.so", "import ctypes; ctypes.CDLL"), ("checkout/table.csv", "open")]
)
def test_any_file_that_the_import_used_is_watched(kept, doubles, name, use):
    path = shutil.copy(doubles() / "driver/libcuda.so.1", kept.folder / name)
    kept.orders.write_text(f"{use}({str(path)!r})")
    kept(*LOCAL)
    assert kept(*LOCAL).only["cached"] is True
    path.unlink()
    assert kept(*LOCAL).only["verdict"] == "fail"


def test_cached_probes_keep_their_time_and_the_checks_have_their_own(project, doubles):
    project.use(doubles(), "checks: [{name: wait, run: sleep 1}]")
    first, again = (project(*LOCAL).only for _ in range(2))
    assert first["measured_at"] == again["measured_at"] < again["checked_at"]
