"""Calls do not disturb each other, and one that has ended holds nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml

from cuda_matrix import api
from tests.support.index import Server, stock


@pytest.fixture
def two(project, doubles, here):
    """`hangs.yaml` never ends by itself, and `waits.yaml` ends once there is a file `go`."""
    project.use_driver(doubles())
    project.write(f"matrix: {{cuda: {{path: {doubles('hang')}/cuda}}}}", "hangs.yaml")
    check = "{name: waits, run: 'until test -e go; do sleep 0.05; done'}"
    project.write(f"matrix: {{cuda: {{path: {doubles()}/cuda}}}}\nchecks: [{check}]", "waits.yaml")
    here()


def at(activity, action):
    return lambda event: getattr(event, "activity", None) == activity and action()


def held(project):
    """This process's children and open files, and the cache's leases."""
    children = [
        pid
        for path in Path("/proc/self/task").glob("*/children")
        for pid in path.read_text().split()
    ]
    leases = list(project.cache.glob("leases/????????-????????"))
    return children, sorted(str(path.resolve()) for path in Path("/proc/self/fd").iterdir()), leases


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("ending", [api.Cancelled, KeyboardInterrupt])
def test_the_end_of_one_call_does_not_stop_another(project, two, ending):
    token, checking = api.CancelToken(), threading.Event()
    with ThreadPoolExecutor() as pool:
        other = pool.submit(
            api.run, "waits.yaml", engine="local", progress=at("check", checking.set)
        )
        try:
            assert checking.wait(120)
            stop = token.cancel if ending is api.Cancelled else interrupt
            with pytest.raises(ending):
                api.run("hangs.yaml", engine="local", progress=at("probe", stop), cancel=token)
            assert not other.done()
        finally:
            project.write("", "go")
        assert [cell.verdict for cell in other.result()] == ["pass"]


@pytest.mark.parametrize("engine", ["local", pytest.param("docker", marks=pytest.mark.docker)])
def test_a_call_that_has_ended_holds_nothing(project, two, engine, request):
    if engine == "docker":
        request.getfixturevalue("daemon")
    project.write("", "go")
    before, token = held(project), api.CancelToken()
    results = api.run("waits.yaml", engine=engine)
    assert (results[0].verdict, held(project)) == ("pass", before)

    def cancel_once_it_hangs(event):
        if getattr(event, "status", "").endswith(" 1x64x4"):
            token.cancel()

    with pytest.raises(api.Cancelled):
        api.run("hangs.yaml", engine=engine, progress=cancel_once_it_hangs, cancel=token)
    assert held(project) == before
    assert api.clean("observations").removed


def test_two_calls_that_lock_at_once_lose_no_entry(project, here):
    project.write("matrix: {cuda: [11.8, 12.4]}\nchannels: [forge]")
    together = threading.Barrier(2, timeout=120)
    with Server() as server, ThreadPoolExecutor() as pool:
        stock(server)
        project.variables |= {
            "UV_DEFAULT_INDEX": f"{server.url}/simple",
            "CONDA_CHANNEL_ALIAS": server.url,
        }
        here()
        list(
            pool.map(
                lambda c: api.export(c, progress=at("resolve", together.wait)), ["*11.8", "*12.4"]
            )
        )
    locked = yaml.safe_load((project.folder / "matrix.lock").read_text())["cells"]
    assert list(locked) == ["cublas-cuda11.8", "cublas-cuda12.4"]
