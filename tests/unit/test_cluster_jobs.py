"""A Job's manifest, its numbered output, and what its pod's status means."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest
from kubernetes.client import V1Job

from cuda_matrix.engines.kubernetes import manifest, numbering, states
from cuda_matrix.engines.kubernetes.api import ApiError
from cuda_matrix.model.config import Cluster, Toleration
from cuda_matrix.model.errors import InfrastructureError

WORK = manifest.Work(
    title="torch-2.6.0+cu124-cuda12.4",
    key="key",
    image="r.example/a:b@sha256:" + "0" * 64,
    image_user="",
    python="/bin/python",
    command=["sh", "-c", "echo $(HOME) $$"],
    variables={"NVIDIA_VISIBLE_DEVICES": "all", "CUDA_VISIBLE_DEVICES": "0", "A": "$(B)"},
    folder="/",
    writable=["/tmp"],
    selector=(("nvidia.com/gpu.product", "Tesla-T4"),),
)


def spec(work=WORK, **settings):
    return manifest.job(work, Cluster(**settings))["spec"]["template"]["spec"]


def name(work=WORK, **settings):
    return manifest.job(work, Cluster(**settings))["metadata"]["name"]


def test_the_client_s_own_model_knows_every_field():
    settings = Cluster(
        runtime_class="a", pull_secrets=("b",), service_account="c", priority_class="d"
    )
    job = manifest.job(WORK, settings)
    assert V1Job.from_dict(job).model_dump(by_alias=True, exclude_none=True) == job


def test_a_pod_asks_for_one_gpu_of_its_pool_and_leaves_the_choice_to_the_plugin():
    pod = spec(node_selector={"team": "ml"})
    (container,) = pod["containers"]
    assert pod["nodeSelector"] == {"team": "ml", "nvidia.com/gpu.product": "Tesla-T4"}
    assert container["resources"]["limits"] == {"nvidia.com/gpu": "1"}
    assert [v["name"] for v in container["env"]] == ["A", "NVIDIA_DRIVER_CAPABILITIES"]
    assert (container["command"][-1], container["env"][0]["value"]) == (
        "echo $$(HOME) $$$$",
        "$$(B)",
    )
    assert pod["automountServiceAccountToken"] is False


def test_the_name_is_the_same_only_for_the_same_work():
    others = [replace(WORK, key="other"), replace(WORK, image="other"), replace(WORK, selector=())]
    unkeyed = [replace(WORK, key=None)] * 2
    names = [name(), name(runtime_class="a"), *map(name, others + unkeyed)]
    assert len(set(names)) == len(names)
    assert name() == name(jobs=3, pending_timeout=1)


@pytest.mark.parametrize("title", [WORK.title, "É_" * 80, "a" * 34 + ".b", "x" * 200])
def test_any_title_gives_a_name_that_kubernetes_takes(title):
    assert re.fullmatch(r"[a-z][a-z0-9-]{0,61}[a-z0-9]", name(replace(WORK, title=title)))


@pytest.mark.parametrize(
    ("of_image", "setting", "uid"),
    [
        *((user, None, 65534) for user in ("", "root", "0:0", "app")),
        ("1000:100", None, None),
        ("1000", 7, 7),
        ("", "cluster", None),
    ],
)
def test_the_user(of_image, setting, uid):
    context = spec(replace(WORK, image_user=of_image), user=setting)["securityContext"]
    assert (context.get("runAsUser"), context["runAsNonRoot"]) == (uid, True)


def test_the_user_s_patience_with_a_lost_node_replaces_ours():
    key = "node.kubernetes.io/unreachable"
    pod = spec(tolerations=(Toleration(key, "Exists", effect="NoExecute", seconds=0),))
    assert [t["tolerationSeconds"] for t in pod["tolerations"] if t["key"] == key] == [0]


def test_numbered_lines_come_through_once_however_often_they_are_read():
    inner = ["sh", "-c", r"printf 'a\n\n2|b\n'; printf c >&2; exit 3"]
    done = subprocess.run(numbering.command(sys.executable, inner), capture_output=True, text=True)
    lines, count = done.stdout.splitlines(), numbering.Count()
    first = [count.take(line) for line in ["a loader's warning", *lines[:2]]]
    assert (first, count.ended) == ([None, "a", "2|b"], False)
    assert [count.take(line) for line in lines] == [None, None, "c", None]
    assert (count.ended, done.returncode) == (True, 3)


@pytest.mark.parametrize("lines", [["2|b"], ["1|a", "3|c"], ["1|a", "3."]])
def test_a_missing_line_is_noticed(lines):
    with pytest.raises(InfrastructureError, match="rotated"):
        list(map(numbering.Count().take, lines))


def pod(state=None, conditions=(), node="n1", metadata=None, **status):
    mesh = {"name": "proxy", "state": {"terminated": {"exitCode": 9}}}
    containers = [mesh, {"name": "probes", "state": state}] if state else []
    status |= {"containerStatuses": containers, "conditions": list(conditions)}
    return {"metadata": metadata or {}, "spec": {"nodeName": node}, "status": status}


def ended(code, reason="Error", message=""):
    return {"terminated": {"exitCode": code, "reason": reason, "message": message}}


def waiting(reason, message=""):
    return {"waiting": {"reason": reason, "message": message}}


def condition(kind, status, **more):
    return {"type": kind, "status": status, **more}


RUNNING = {"running": {}}
LOST = [condition("Ready", "False"), condition("ContainersReady", "True")]
DRAINED = [condition("DisruptionTarget", "True", reason="EvictionByEvictionAPI")]
HOOK = "error running hook #0: nvidia-container-cli: "


@pytest.mark.parametrize(
    "healthy",
    [
        pod(node=None),
        pod(waiting("ContainerCreating")),
        pod(waiting("ErrImagePull", "pull QPS exceeded")),
        pod(RUNNING, [condition("Ready", "False"), condition("ContainersReady", "False")]),
        pod(ended(0, "Completed"), DRAINED, metadata={"deletionTimestamp": "now"}),
    ],
)
def test_a_pod_that_may_end_well_or_has(healthy):
    assert states.failure(healthy) is None


@pytest.mark.parametrize(
    ("troubled", "cause", "words"),
    [
        (pod(waiting("ImagePullBackOff", "401 Unauthorized")), "network", "could not pull"),
        (pod(waiting("CreateContainerConfigError", "runs as root")), "engine", "runs as root"),
        (pod(ended(0, "OOMKilled")), "out-of-memory", "lack of memory"),
        (pod(ended(137), reason="DeadlineExceeded"), "engine", "was ended after"),
        (pod(ended(143), reason="Evicted", message="low on memory"), "engine", "low on memory"),
        (pod(ended(143), reason="Evicted", message="ephemeral-storage"), "disk", "was evicted"),
        (pod(ended(143), DRAINED), "engine", "drained"),
        (pod(RUNNING, LOST), "engine", "stopped answering"),
        (pod(RUNNING, metadata={"deletionTimestamp": "now"}), "engine", "was deleted"),
        (pod(phase="Failed", reason="UnexpectedAdmissionError"), "engine", "turned away"),
        (pod(ended(128, "StartError", HOOK + "driver error")), "gpu-not-visible", "driver error"),
        (pod(ended(1, message="1|why\n2.\n")), "engine", "status 1: why."),
    ],
)
def test_trouble_is_an_error_with_its_reason(troubled, cause, words):
    found = states.failure(troubled)
    assert (found.verdict, found.cause) == ("error", cause)
    assert words in found.reason
    assert states.is_spent({"metadata": {}, "status": {}}, troubled)


def test_an_image_that_the_toolkit_refuses_fails_as_it_does_under_docker():
    message = HOOK + "requirement error: unsatisfied condition: cuda>=12.8, please update"
    found = states.failure(pod(ended(128, "StartError", message)))
    assert (found.verdict, found.cause) == ("fail", "driver-too-old")


def test_a_refusal_names_the_verb_and_only_passing_trouble_is_tried_again():
    message = (
        'jobs.batch is forbidden: User "ci" cannot create resource "jobs" in API group "batch"'
    )
    error = ApiError("Creating the Job", 403, message)
    assert (error.reason, error.may_pass) == (
        "Creating the Job failed: ci may not create jobs.",
        False,
    )
    assert [ApiError("", status, "").may_pass for status in (0, 429, 503)] == [True] * 3
    assert not ApiError("", 0, "[SSL: CERTIFICATE_VERIFY_FAILED]").may_pass
