"""`matrix suggest --project`, on the test double and an index on loopback."""

import subprocess

import pytest

from tests.support.command import Project
from tests.support.installable import TO_BLACKWELL, TO_HOPPER, Installable

PINS = b"# ours\r\njax[cuda12]==0.4.30  # keep this\r\nlayers==1.0\r\nplain==1.0"
MOVED = b"# ours\r\njax[cuda12]==0.6.2  # keep this\r\nlayers==2.0\r\nplain==1.0"


@pytest.fixture(scope="module")
def index(doubles, tmp_path_factory):
    with Installable(doubles, tmp_path_factory.mktemp("index")) as index:
        index.add_cuda("12.4.1", f"{TO_HOPPER} compute_90")
        index.add_cuda("12.8.1", TO_BLACKWELL)
        index.add_cudnn(TO_BLACKWELL)
        index.add_jax("0.4.30", "12.4.1", f"{TO_HOPPER} compute_90")
        index.add_jax("0.6.2", "12.8.1", TO_BLACKWELL)
        index.add_package("fusedops", "1.0", TO_HOPPER)
        for version, needs in (("1.0", "jax<0.5"), ("2.0", "jax>=0.5"), ("3.0", "jax>=0.5")):
            index.add("layers", version, [needs])
            index.add("plain", version)
        yield index


@pytest.fixture
def project(index, tmp_path):
    project = Project(tmp_path / "project", index.folder / "cache")
    index.serve(project)
    project.variables["LD_LIBRARY_PATH"] = str(project.write("", "no-driver/libcuda.so.1").parent)
    (project.folder / "requirements.txt").write_bytes(PINS)
    return project


def suggest(project, *arguments):
    return project("suggest", "--project", ".", "--engine", "local", *arguments)


def pins(project):
    return (project.folder / "requirements.txt").read_bytes()


def test_the_diff_is_the_smallest_and_is_what_write_does(project):
    answer = suggest(project, "--gpu", "RTX 5070", "--json").json
    assert (answer["source"], answer["written"], pins(project)) == ("predicted", False, PINS)
    assert {"jax": "0.6.2", "layers": "2.0", "plain": "1.0"}.items() <= answer["packages"].items()
    assert [edit["where"] for edit in answer["edits"]] == [f"requirements.txt:{n}" for n in (2, 3)]
    assert "cannot be installed with jax 0.6.2" in answer["edits"][1]["reason"]
    subprocess.run(["git", "apply"], input=answer["diff"].encode(), cwd=project.folder, check=True)
    assert pins(project) == MOVED

    (project.folder / "requirements.txt").write_bytes(PINS)
    done = suggest(project, "--gpu", "RTX 5070", "--write")
    assert (done.code, pins(project)) == (0, MOVED)
    assert "only predicted" in done.out
    assert "nothing needs to change" in suggest(project, "--gpu", "RTX 5070,T4").out


def test_a_lock_is_left_to_its_own_tool(project):
    (project.folder / "requirements.txt").unlink()
    project.write('[project]\nname = "a"\ndependencies = ["jax[cuda12]>=0.4"]\n', "pyproject.toml")
    lock = '[[package]]\nname = "jax"\nversion = "0.4.30"\n'
    project.write(lock, "uv.lock")
    answer = suggest(project, "--gpu", "RTX 5070", "--write", "--json").json
    assert '["jax[cuda12]>=0.6.2"]' in (project.folder / "pyproject.toml").read_text()
    assert (answer["refresh"], (project.folder / "uv.lock").read_text()) == (["uv lock"], lock)


@pytest.mark.parametrize(
    ("more", "arguments", "blocker"),
    [(b"", ["--keep", "layers"], "layers"), (b"\r\nfusedops", [], "fusedops")],
)
def test_what_blocks_it_is_named(project, more, arguments, blocker):
    (project.folder / "requirements.txt").write_bytes(PINS + more)
    done = suggest(project, "--gpu", "RTX 5070", "--write", *arguments)
    assert (done.code, pins(project)) == (1, PINS + more)
    assert f"It is blocked by {blocker};" in done.out


def test_with_a_gpu_the_project_s_checks_have_the_last_word(project, doubles):
    project.use_driver(doubles())
    project.write("""
        project: .
        matrix: {framework: jax}
        checks: [{name: new, run: "python -c 'import jax; assert jax.__version__ > \\"0.5\\"'"}]
    """)
    answer = suggest(project, "--json").json
    assert (answer["source"], answer["result"]["verdict"]) == ("measured", "pass")
    assert (answer["packages"]["jax"], answer["set_aside"][0]["by"]) == ("0.6.2", "run")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--write"], "needs --project"),
        (["--project", "nowhere"], "there is no nowhere"),
        (["--project", "no-driver"], "names a framework"),
        (["--project", ".", "--keep", "typo"], "--keep typo"),
        (["--project", ".", "--keep", "torch"], "the project's framework is jax"),
    ],
)
def test_bad_usage(project, arguments, complaint):
    done = project("suggest", "--gpu", "T4", *arguments)
    assert (done.code, done.out) == (2, "")
    assert complaint in done.err
