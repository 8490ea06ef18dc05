"""Nothing lasts from an earlier run."""

import pytest

from tests.support.command import Project, outcomes, verdict
from tests.support.installable import TO_HOPPER, Installable

LOCAL = ("run", "--engine", "local")
SITE = "$(python -c 'import sysconfig; print(sysconfig.get_path(\"purelib\"))')"


@pytest.fixture(scope="module")
def index(doubles, tmp_path_factory):
    with Installable(doubles, tmp_path_factory.mktemp("index")) as index:
        index.add_cuda("12.4.1", TO_HOPPER)
        yield index


@pytest.fixture
def run(index, tmp_path, doubles):
    project = Project(tmp_path / "project", tmp_path / "cache")
    index.serve(project)
    project.use_driver(doubles())

    def run(check="true", *arguments):
        project.write(check, "check.sh")
        project.write("matrix: {cuda: 12.4}\nchecks: [{name: own, run: sh -e check.sh}]")
        return project(*LOCAL, *arguments).only

    run.cache = project.cache
    return run


def test_home_starts_empty(run):
    assert (
        run("mkdir $HOME/.local")["verdict"] == run("test ! -e $HOME/.local")["verdict"] == "pass"
    )


def test_what_a_check_adds_to_the_cell_is_gone_by_the_next_run(run):
    assert run(f"touch {SITE}/planted.py; python -c 'import planted'")["verdict"] == "pass"
    assert outcomes(run("python -c 'import planted'"))["check.own"] == "failed"


@pytest.mark.parametrize("kind", ["layers", "prefixes"])
def test_a_file_that_left_the_cache_is_put_back(run, kind):
    run()
    (library,) = (run.cache / kind).rglob("libcublas.so.12")
    library.rename(library.with_name("gone"))
    assert (run("true", "--fresh")["verdict"], library.exists()) == ("pass", True)


def test_a_file_that_was_written_to_is_an_error_and_no_cached_pass(run):
    run()
    (library,) = (run.cache / "prefixes").rglob("libcublas.so.12")
    library.write_bytes(b"cut")
    cell = run()
    assert (verdict(cell), "matrix clean" in cell["advice"]) == (("error", "disk"), True)
