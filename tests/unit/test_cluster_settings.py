"""The `registry` and `kubernetes` keys, and which cluster they lead to. Nothing is contacted."""

import json

import pytest

from cuda_matrix.config import settings
from cuda_matrix.config.load import load
from cuda_matrix.engines.kubernetes import access
from cuda_matrix.engines.kubernetes.api import Api
from cuda_matrix.model.config import Cluster, Toleration
from cuda_matrix.support.errors import UsageError
from tests.support.index import Server


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "matrix.yaml").write_text(f"matrix: {{cuda: 12.4}}\n{text}")
        return load(tmp_path / "matrix.yaml")

    return read


def test_values_are_taken_as_a_manifest_has_them_or_shorter(read):
    found = read("""kubernetes:
      node_selector: {nvidia.com/gpu.present: true, generation: 1.10, spot: ""}
      tolerations:
        - dedicated
        - {key: a, value: b, effect: noexecute, tolerationSeconds: 0}
      pull_secrets: ["one, two", {name: three}]
      resources: {limits: {cpu: 2, memory: 8Gi}}
      user: cluster
    """).kubernetes
    assert found == Cluster(
        node_selector={"nvidia.com/gpu.present": "true", "generation": "1.10", "spot": ""},
        tolerations=(
            Toleration("dedicated", "Exists"),
            Toleration("a", "Equal", "b", "NoExecute", 0),
        ),
        pull_secrets=("one", "two", "three"),
        resources={"limits": {"cpu": "2", "memory": "8Gi"}},
        user="cluster",
    )
    assert read("kubernetes:").kubernetes == Cluster()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nodeSelector: {a: b}", "is called 'node_selector' here"),
        ("tolerances: []", "Did you mean 'tolerations'"),
        ("node_selector: a=b", "must be a mapping"),
        ("node_selector: {a: Tesla T4}", "cannot be 'Tesla T4'"),
        ("node_selector: {a: [b, c]}", "must be a single value"),
        ("node_selector: {'a,b': c}", "cannot be a key"),
        ("namespace: ../kube-system", "namespace cannot be"),
        ("jobs: 0", "whole number"),
        ("jobs: 501", "500 at most"),
        ("tolerations: [{value: x}]", "needs a key"),
        ("tolerations: [{key: a, operator: Exists, value: x}]", "takes no value"),
        ("tolerations: [{key: a, effect: Never}]", "effect cannot be"),
        ("tolerations: [{key: a, tolerationSeconds: 5}]", "needs `effect: NoExecute`"),
        ("resources: {limits: {memory: 8GB}}", "such as 2, 500m or 8Gi"),
        ("resources: {limits: {nvidia.com/gpu: 2}}", "each Job asks for one"),
        ("user: root", "must be a number"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, text, message):
    with pytest.raises(UsageError, match=r"matrix\.yaml:3: ") as error:
        read(f"kubernetes:\n  {text}")
    assert message in str(error.value)


@pytest.mark.parametrize("typed", ["r.example:5000/a/b-c", " https://r.example:5000/a/b-c/"])
def test_a_repository(typed):
    assert settings.repository(typed) == "r.example:5000/a/b-c"


@pytest.mark.parametrize(
    "typed", ["team/matrix", "r.example", "r.example/A", "r.example/a:1", "me:hunter2@r.example/a"]
)
def test_what_is_no_repository_is_refused_and_not_repeated(read, typed):
    with pytest.raises(UsageError, match=r"matrix\.yaml:2: registry") as error:
        read(f"registry: {typed}")
    assert "hunter2" not in str(error.value)


def kubeconfig(path, name, current=True, **context):
    content = {
        "clusters": [{"name": name, "cluster": {"server": f"https://{name}.invalid"}}],
        "users": [{"name": name, "user": {"token": name}}],
        "contexts": [{"name": name, "context": {"cluster": name, "user": name, **context}}],
    }
    path.write_text(json.dumps(content | ({"current-context": name} if current else {})))
    return path


def where(settings, file=None):
    found = access.find(settings, file)
    return found.configuration.host, found.namespace


def test_the_cluster_is_chosen_as_kubectl_chooses_it(tmp_path, monkeypatch):
    one, two = kubeconfig(tmp_path / "1", "one", namespace="ml"), kubeconfig(tmp_path / "2", "two")
    (tmp_path / "empty").touch()
    monkeypatch.setenv("KUBECONFIG", f"{tmp_path}/absent:{tmp_path}/empty:{one}:{two}")
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "pod.invalid")
    assert where(Cluster()) == ("https://one.invalid", "ml")
    assert where(Cluster(namespace="ci")) == ("https://one.invalid", "ci")
    assert (
        where(Cluster(context="two")) == where(Cluster(), two) == ("https://two.invalid", "default")
    )
    with pytest.raises(UsageError, match=r"no context 'twoo'\. Did you mean 'two'"):
        where(Cluster(context="twoo"))
    with pytest.raises(UsageError, match="there is no file"):
        where(Cluster(), tmp_path / "absent")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("users: [{token: hunter2", "not valid YAML"),
        ("- a list", "cannot be used"),
        ("{current-context: a, contexts: [{name: a, context: {cluster: gone}}]}", "cannot be used"),
        (
            "{current-context: a, contexts: [{name: a, context: {cluster: a}}],"
            " clusters: [{name: a, cluster: {}}]}",
            "has no server",
        ),
        ("contexts: []", "no cluster is chosen"),
    ],
)
def test_a_kubeconfig_that_leads_nowhere(tmp_path, monkeypatch, text, message):
    (tmp_path / "config").write_text(text)
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "config"))
    monkeypatch.delenv("KUBERNETES_SERVICE_HOST", raising=False)
    with pytest.raises(UsageError, match=message) as error:
        where(Cluster())
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --engine kubernetes", "Pass --registry HOST/REPO"),
        ("run --engine kubernetes --registry team/matrix", "must be HOST/REPO"),
        ("run --engine kubernetes --registry r.invalid/a --link", "--link makes no image"),
        ("run --engine kubernetes --registry r.invalid/a --kube-context b", "no context 'b'"),
        ("run --engine kubernetes --gpus 0", "node_selector"),
        ("shell * --engine kubernetes", "--engine docker opens one"),
        ("run --registry r.invalid/a", "needs --engine kubernetes"),
        ("run -n ml", "need --engine kubernetes"),
        ("build --push --engine local --registry r.invalid/a", "makes no image"),
    ],
)
def test_options_that_do_not_fit_are_refused_before_any_work(project, tmp_path, arguments, message):
    project.write("matrix: {cuda: 12.4}")
    own = {"KUBECONFIG": str(kubeconfig(tmp_path / "config", "a"))}
    run = project(*arguments.split(), DOCKER_HOST=f"unix://{tmp_path}/none.sock", **own)
    assert (run.code, message in run.err) == (2, True)
    assert not (project.folder / "matrix.lock").exists()


def test_a_client_that_is_too_old_is_named(project, tmp_path):
    project.write("matrix: {cuda: 12.4}\nregistry: r.invalid/a")
    project.write("Name: kubernetes\nVersion: 31.0.0\n", "kubernetes-31.0.0.dist-info/METADATA")
    own = {"KUBECONFIG": str(kubeconfig(tmp_path / "config", "a"))}
    run = project(
        "run", "--engine", "kubernetes", "--kube-context", "absent", PYTHONPATH=".", **own
    )
    assert (run.code, "cuda-matrix[kubernetes]" in run.err) == (2, True)


def with_user(path, server, **user):
    content = json.loads(kubeconfig(path, "a").read_text())
    content["users"][0]["user"], content["clusters"][0]["cluster"]["server"] = user, server
    path.write_text(json.dumps(content))
    return path


def test_impersonation_is_sent_with_every_request(tmp_path):
    class Echo(Server):
        def answer(self, path, accept):
            return "application/json", "{}"

        def send(self, handler, body):
            self.headers = handler.headers
            super().send(handler, body)

    with Echo() as server:
        user = {"token": "t", "as": "ci", "as-groups": ["one", "two"]}
        found = access.find(Cluster(), with_user(tmp_path / "config", server.url, **user))
        Api(found, 5, 1).ask("Asking", "GET", "/version")
    assert server.headers["Impersonate-User"] == "ci"
    assert server.headers.get_all("Impersonate-Group") == ["one", "two"]


def test_a_plugin_that_fails_stops_the_run(tmp_path):
    plugin = {"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "false"}
    with pytest.raises(UsageError, match="plugin false gave no credentials"):
        where(Cluster(), with_user(tmp_path / "config", "https://a.invalid", exec=plugin))
