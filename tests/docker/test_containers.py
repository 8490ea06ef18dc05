"""The Docker engine on the real daemon, with the test double for a GPU. Needs no network."""

import os
import pty
import shutil
import signal
import subprocess
import time

import pytest

from cuda_matrix.engines.build.archive import Archive, text_file
from cuda_matrix.engines.docker.daemon import Daemon
from cuda_matrix.engines.docker.images import Images
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.progress import Progress
from tests.support.command import loaded, not_ok, verdict
from tests.support.environment import make_env

pytestmark = [pytest.mark.docker, pytest.mark.usefixtures("daemon")]
DOCKER = ("run", "--engine", "docker")


def containers(daemon):
    return {c.id for c in daemon.containers.list(all=True, filters={"label": "cuda-matrix"})}


def test_a_silently_wrong_library_is_caught_in_a_container(project, doubles, daemon):
    project.use(doubles("no-native-code", cuda=9020))
    before = containers(daemon)
    run = project("run")
    cell = run.only
    assert (run.code, cell["engine"], verdict(cell)) == (1, "docker", ("fail", "gpu-too-new"))
    assert set(not_ok(cell).values()) == {"wrong", "failed"}
    assert containers(daemon) == before


def test_an_environment_with_a_swapped_cudnn_passes_in_a_container(project, doubles):
    make_env(project.folder / "venv", doubles())
    project.use_driver(doubles())
    swap = f"{{path: {doubles(cudnn=91400)}/cuda}}"
    project.write(f"matrix: {{include: [{{env: venv, framework: jax, cudnn: {swap}}}]}}")
    cell = project(*DOCKER).only
    assert (cell["verdict"], loaded(cell)["cudnn"]) == ("pass", "9.14.0")


def test_the_jit_cache_outlasts_the_container(project, doubles):
    project.use(doubles())
    shell = ("shell", "cell", "--engine", "docker", "--run")
    assert project(*shell, "echo kept > $CUDA_CACHE_PATH/x; exit 7").code == 7
    assert project(*shell, "cat $CUDA_CACHE_PATH/x").out == "kept\n"


def test_a_cell_is_contained(project, doubles):
    make_env(project.folder / "venv", doubles())
    project.write("matrix: {include: [{name: cell, env: venv, cuda: {path: venv/../cuda}}]}")
    shutil.copytree(doubles() / "cuda", project.folder / "cuda", symlinks=True)
    script = f"""
        for folder in / /usr /matrix/env /matrix/project {project.folder}/venv /tmp $HOME; do
            touch $folder/written 2>/dev/null && echo "writes $folder"
        done
        cp /bin/true /tmp/true && /tmp/true && echo "runs from /tmp"
        echo network: $(ls /sys/class/net | grep -E '^(lo|eth)')
        echo $(grep CapEff /proc/self/status) user: $(id -u) secret: $SECRET
    """
    shell = project("shell", "cell", "--engine", "docker", typed=script, SECRET="x")
    assert shell.out.splitlines() == [
        *("writes /tmp", "writes /matrix/home", "runs from /tmp", "network: lo"),
        f"CapEff: 0000000000000000 user: {os.getuid()} secret:",
    ]


def test_the_shell_on_a_terminal(project, doubles):
    project.use(doubles())
    ours, theirs = pty.openpty()
    command = [*project.program, "shell", "cell", "--engine", "docker"]
    variables = {k: v for k, v in (os.environ | project.variables).items() if v is not None}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(command, cwd=project.folder, env=variables, **streams) as process:
        os.close(theirs)
        shown = b""
        while not shown.endswith((b"# ", b"$ ")):
            shown += os.read(ours, 4096)
        os.write(ours, b"test -t 0 && exit 5\n")
        assert process.wait(timeout=60) == 5


def test_termination_leaves_no_container(project, doubles, daemon):
    project.use(doubles("hang"))
    before = containers(daemon)
    with project.start(*DOCKER) as process:
        while "Probing" not in process.stderr.readline():
            assert process.poll() is None
        time.sleep(2)
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert (process.returncode, containers(daemon)) == (143, before)


def test_a_container_that_is_killed_is_an_error(project, doubles, daemon):
    project.use(doubles("hang"))
    with project.start(*DOCKER) as process:
        running = []
        while not running and process.poll() is None:
            running = daemon.containers.list(filters={"label": "cuda-matrix"}, ignore_removed=True)
        running[0].kill()
        out, _ = process.communicate()
    assert (process.returncode, "cell: error (engine)" in out) == (3, True)


@pytest.mark.integration
def test_a_daemon_that_cannot_see_our_paths_is_sent_copies(project, doubles):
    make_env(project.folder / "venv", doubles())
    project.write("""
        matrix: {include: [{env: venv, framework: jax}]}
        checks: [{name: sees, run: "test -f matrix.yaml && touch $HOME/x"}]
    """)
    if subprocess.run(["unshare", "-m", "true"], check=False).returncode:
        pytest.skip("a mount namespace needs root")
    project.cache.mkdir()
    hide = f'mount -t tmpfs none {project.cache} && exec "$@"'
    project.program = ["unshare", "-m", "sh", "-c", hide, "-", *project.program]
    run = project(*DOCKER)
    assert "Adding the environment to the image" in run.err
    assert (run.only["verdict"], not_ok(run.only), loaded(run.only)["cudnn"]) == (
        *("untested", {}, "9.1.0"),
    )


@pytest.mark.parametrize("partial_images", [True, False])
def test_both_ways_of_adding_a_layer(tmp_path, monkeypatch, daemon, partial_images):
    if not partial_images:
        monkeypatch.setattr(Daemon, "takes_partial_images", False)
    images = Images(Daemon(Cache(tmp_path)), Progress())
    files = Archive([text_file("/new/file", "there\n")])
    image = images.add(images.host_base, "a file", digest(tmp_path), lambda: files)
    below = images.host_base.details["RootFS"]["Layers"]
    assert image.details["RootFS"]["Layers"][:-1] == below
    command = ["cat", "/new/file"]
    assert daemon.containers.run(image.tag, command, remove=True, network_mode="none") == b"there\n"


def test_home_goes_with_the_container(project, doubles, daemon):
    project.use(doubles())
    shell = ("shell", "cell", "--engine", "docker", "--run")
    project(*shell, "true")
    before = len(daemon.volumes.list())
    assert project(*shell, "touch $HOME/x").code == 0
    assert (project(*shell, "ls -A $HOME").out, len(daemon.volumes.list())) == ("", before)
