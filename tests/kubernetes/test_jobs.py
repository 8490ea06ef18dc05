"""Jobs without the pipeline, so that they can be many, or print what no probe does."""

import contextlib
import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cuda_matrix.engines.kubernetes import access, manifest
from cuda_matrix.engines.kubernetes.api import Api
from cuda_matrix.engines.kubernetes.jobs import Jobs
from cuda_matrix.model.config import Cluster
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support.progress import Progress
from tests.support.cluster import NAMESPACE

pytestmark = pytest.mark.kubernetes
PYTHON = "/matrix/env/bin/python"
SETTINGS = Cluster(resources={})


@pytest.fixture
def job(fleet, monkeypatch):
    """The manifest that runs some Python in a cell's image."""
    for name in ("KUBECONFIG", "NO_PROXY", "no_proxy"):
        monkeypatch.setenv(name, fleet.variables[name])
    fleet.configure()
    (built,) = fleet("build", "--push", "--json").json["cells"]

    def make(code, key=None):
        command = [PYTHON, "-S", "-u", "-c", code]
        work = manifest.Work("test", key, built["image"], "", PYTHON, command, {}, "/", [], ())
        return manifest.job(work, SETTINGS)

    return make


def connect():
    api = Api(access.find(SETTINGS, None), timeout=60, connections=12)
    return contextlib.closing(Jobs(api, SETTINGS, Progress(print)))


def output(jobs, job):
    with jobs.run(job, resumable=False) as lines:
        return list(lines)


@pytest.mark.parametrize("count", [20, 200])
def test_api_calls_grow_linearly(cluster, job, count):
    cluster.offer(SETTINGS.jobs)
    began = time.monotonic()
    with cluster.counting() as calls, connect() as jobs, ThreadPoolExecutor(SETTINGS.jobs) as pool:
        printed = list(pool.map(lambda n: output(jobs, job(f"print({n})")), range(count)))
    print(f"{count} Jobs, {time.monotonic() - began:.0f} s: {calls.total()} calls, {dict(calls)}")
    assert printed == [[str(n)] for n in range(count)]
    assert (calls["create jobs"], calls["delete jobs"], calls["list pods"]) == (count, count, 1)
    # A slow machine adds the renewal of the watch, and a look at why a pod is late.
    assert 3 * count + 2 <= calls.total() <= 3.25 * count + 4


def test_a_long_line_and_odd_bytes_arrive_whole(job):
    code = r"import os; print('x' * 200_000); os.write(2, b'\xff $(PATH) $$\n7|no end')"
    with connect() as jobs:
        assert output(jobs, job(code)) == ["x" * 200_000, "\ufffd $(PATH) $$", "7|no end"]


def test_a_rotated_log_is_never_taken_for_a_whole_one(cluster, job):
    code = "import time\nfor _ in range(3000): print('x' * 999)\ntime.sleep(8)\nprint('end')"
    noisy = job(code, key="noisy")
    cluster.kubectl("create", "-f", "-", typed=json.dumps(noisy))
    name = cluster.pod("Succeeded")["metadata"]["name"]
    assert cluster.kubectl("logs", name).splitlines() == ["3001|end", "3002."]
    with cluster.counting() as calls, connect() as jobs:
        assert len(output(jobs, noisy)) == 3001
    assert calls["create jobs"] == 2


def test_a_program_that_cannot_start_or_exits_badly(job):
    missing = job("")
    missing["spec"]["template"]["spec"]["containers"][0]["command"][0] = "/absent"
    with connect() as jobs:
        with pytest.raises(InfrastructureError, match=r"could not start: .*/absent"):
            output(jobs, missing)
        with pytest.raises(InfrastructureError, match="exited with status 1: the reason"):
            output(jobs, job("raise SystemExit('the reason')"))


def test_in_a_pod_its_service_account_serves(cluster, job, fleet, tmp_path, monkeypatch):
    """As for kubectl, the rule applies when the kubeconfig chooses no context."""
    kubeconfig = Path(fleet.variables["KUBECONFIG"])
    kubeconfig.write_text(json.dumps(json.loads(kubeconfig.read_text()) | {"current-context": ""}))
    authority = (cluster.folder / "ca.pem").read_text()
    for name, text in {
        "token": cluster.token(),
        "ca.crt": authority,
        "namespace": NAMESPACE,
    }.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(access, "POD_ACCOUNT", tmp_path)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(cluster.relay.port))
    with connect() as jobs:
        assert output(jobs, job("print('here')")) == ["here"]
