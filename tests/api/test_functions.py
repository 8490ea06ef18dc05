"""The documented Python functions, in this process."""

import asyncio
import json
import logging
import signal

import pytest

from cuda_matrix import api
from tests.support.environment import make_env
from tests.support.installable import TO_HOPPER, Installable
from tests.support.results import result, save


def activities(events):
    return [event.activity for event in events if isinstance(event, api.TaskStarted)]


def test_a_run_gives_enums_prints_nothing_and_writes_nothing(project, doubles, here, capfd, caplog):
    project.use(doubles("old-driver"))
    here()
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    with caplog.at_level(logging.INFO, "cuda_matrix"):
        results = api.run("matrix.yaml", engine="local", only=["c*"], out=None)
    (cell,) = results
    assert (cell.id, cell.verdict, cell.cause) == ("cell", "fail", "driver-too-old")
    assert (cell.verdict is api.Verdict.FAIL, f"{cell.cause}") == (True, "driver-too-old")
    assert (results.exit_code, capfd.readouterr(), bool(caplog.records)) == (1, ("", ""), True)
    assert [path.name for path in project.folder.iterdir()] == ["matrix.yaml"]
    assert handlers == [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]


def test_progress_events_the_cache_and_a_baseline(project, doubles, here):
    project.use(doubles(), "checks: [{name: ok, run: 'true'}]")
    here()
    events, later = [], []
    first = api.run(engine="local", out="out", progress=events.append)
    again = api.run(engine="local", baseline=first, progress=later.append)
    assert (activities(events), activities(later)) == (["probe", "check"], ["check"])
    probing = [e for e in events if isinstance(e, api.TaskAdvanced) and e.task == 0]
    assert probing[-1].done == probing[-1].total == len(first[0].probes) - 1
    (finished,) = (event for event in events if isinstance(event, api.CellFinished))
    assert (finished.number, finished.total, list(finished.results)) == (1, 1, first)
    assert (again[0].cached, again.changes, again.exit_code) == (True, [], 0)
    assert api.read_results("out") == first


def test_check_diagnose_and_inspect(project, doubles, here):
    make_env(project.folder / "venv", doubles(), "breaks")
    here()
    (cell,) = api.check(python=project.folder / "venv")
    assert (cell.id, cell.cause, cell.extra["rung"]) == ("jax", api.Cause.LIBRARY_MISSING, "import")
    log = project.write(cell.output, "job.log")
    for form in (cell.output, log.read_bytes(), log):
        assert (api.diagnose(form).cause, bool(api.diagnose(form).advice)) == (cell.cause, True)
    assert api.inspect(doubles() / "cuda").count == 3


def test_from_a_notebook_s_running_loop_with_real_resolvers(project, doubles, here, tmp_path):
    async def cell():
        assert [one.availability for one in api.plan()] == [None]
        assert api.plan(resolve=True).bytes > 0
        assert api.lock()[0].lock.cuda == "12.4.1"
        assert "nvidia-cublas-cu12==12.4.1.7" in api.export("cublas", locked=True).dockerfile
        assert [one.status for one in api.build(engine="local")] == ["built"]
        (predicted,) = api.predict(gpu="RTX 5090")
        assert (predicted.verdict, predicted.prediction) == (None, api.Prediction.CANNOT_RUN)
        found = api.suggest("cublas", keep=["cuda=12.4"], gpu="H100", engine="local")
        assert (found.result.prediction, found.exit_code) == ("native", 0), found
        assert api.clean("packages").bytes > 0

    with Installable(doubles, tmp_path) as index:
        index.serve(project)
        index.add_cuda("12.4.1", TO_HOPPER)
        project.write("matrix: {framework: cublas}")
        here()
        asyncio.run(cell())


def test_a_package_or_a_variable_is_an_axis(project, doubles, here, tmp_path):
    project.write("""
        matrix:
          packages: {six: [1.1, 1.2]}
          variables: {MODE: [a, b]}
          exclude: [{packages: {six: 1.2}, variables: {MODE: b}}]
        checks: [{name: show, run: 'python -c "import six" && echo $MODE'}]
    """)
    with Installable(doubles, tmp_path) as index:
        index.serve(project)
        index.add_cuda("12.4.1", TO_HOPPER)
        for version in ("1.1.0", "1.1.5", "1.2.0"):
            index.add("six", version, files={"six.py": f"print('{version}')"})
        here()
        results = api.run(engine="local")
    assert {cell.id: cell.output.split()[-2:] for cell in results} == {
        "cublas-six1.1-mode-a": ["1.1.5", "a"],
        "cublas-six1.1-mode-b": ["1.1.5", "b"],
        "cublas-six1.2-mode-a": ["1.2.0", "a"],
    }
    assert "cublas six=1.1 MODE=b" in api.report(results)


def test_a_cause_and_keys_of_a_later_release_are_read_and_kept(tmp_path):
    probes = [{"name": "x", "outcome": "slow", "later": 1}]
    path = save(
        tmp_path / "results.json", result("fail", cause="novel", probes=probes, extra={"k": 1})
    )
    (cell,) = api.read_results(path)
    assert (cell.cause, isinstance(cell.cause, api.Cause)) == ("novel", True)
    (written,) = json.loads(api.report(path, format="json"))["cells"]
    assert (written["cause"], written["probes"], written["k"]) == ("novel", probes, 1)
    assert [change.kind for change in api.diff([result("pass")], path)] == ["broke"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: api.run("absent.yaml"),
        lambda: api.run(engine="lokal"),
        lambda: api.run(only="nothing*"),
        lambda: api.run(shard=(3, 2)),
        lambda: api.build(push=True, registry="no repository"),
        lambda: api.check(frameworks="tourch"),
        lambda: api.predict(gpu="RTX 99999"),
        lambda: api.report([], format="pdf"),
        lambda: api.read_results("matrix.yaml"),
        lambda: api.init(),
    ],
)
def test_bad_input_raises_a_usage_error(project, here, call):
    project.write("matrix: {cuda: 12.4}")
    here()
    with pytest.raises(api.UsageError):
        call()


def test_a_secret_that_is_set_between_two_calls_is_hidden(monkeypatch):
    cells = [result("fail", reason="sent hf_abcdefgh")]
    assert "hf_abcdefgh" in api.report(cells)
    monkeypatch.setenv("HUB_TOKEN", "hf_abcdefgh")
    assert "hf_abcdefgh" not in api.report(cells)
