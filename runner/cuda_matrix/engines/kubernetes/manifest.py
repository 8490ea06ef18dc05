"""A launch as a Job, under the `restricted` Pod Security Standard."""

import math
import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cuda_matrix.engines.kubernetes import nodes, numbering
from cuda_matrix.model.config import Cluster, Toleration
from cuda_matrix.support.hashing import digest

Json = dict[str, Any]

OURS = {"app.kubernetes.io/managed-by": "cuda-matrix"}
POOL = "cuda-matrix/pool"
CONTAINER = "probes"
NOBODY = 65534
# For Jobs that no run comes back for: how long one may wait, and how long it is kept after.
ABANDONED_SECONDS = 24 * 3600
# A pod is given up this long after its node is, in place of Kubernetes' five minutes.
LOST_NODE_SECONDS = 30
LOST_NODE_TAINTS = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
# A pod's own variables win over the device plugin's, and these would pick another GPU.
DEVICE_VARIABLES = ("NVIDIA_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES")


@dataclass(frozen=True)
class Work:
    title: str
    # The same key and the same pod make the same name, by which a later run finds the Job.
    key: str | None
    image: str
    image_user: str
    python: str
    command: Sequence[str]
    variables: Mapping[str, str]
    folder: str
    writable: Sequence[str]
    selector: nodes.Selector


def job(work: Work, settings: Cluster) -> Json:
    metadata = {
        "labels": {**settings.labels, **OURS, POOL: digest(work.selector, settings.node_selector)},
        "annotations": {
            "cluster-autoscaler.kubernetes.io/safe-to-evict": "false",
            **settings.annotations,
        },
    }
    spec = {
        "backoffLimit": 0,
        "activeDeadlineSeconds": ABANDONED_SECONDS + _deadline(settings),
        "ttlSecondsAfterFinished": ABANDONED_SECONDS,
        "template": {"metadata": metadata, "spec": _pod(work, settings)},
    }
    name = _name(work.title, digest(work.key or secrets.token_hex(), spec))
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name, **metadata},
        "spec": spec,
    }


def user(image_user: str, settings: Cluster) -> dict[str, int]:
    """The kubelet can tell that a user is not root only from a number."""
    if isinstance(settings.user, str):
        return {}
    if settings.user is not None:
        return {"runAsUser": settings.user}
    if re.fullmatch(r"0*[1-9][0-9]*(:.*)?", image_user):
        return {}
    return {"runAsUser": NOBODY, "runAsGroup": NOBODY}


def _name(title: str, suffix: str) -> str:
    """The name becomes a label of the pod, so 63 characters at most; and a host name, so no dot."""
    words = re.sub(r"[^a-z0-9]+", "-", f"matrix-{title}".lower())
    return f"{words[: 62 - len(suffix)].rstrip('-')}-{suffix}"


def _deadline(settings: Cluster) -> int:
    return min(math.ceil(settings.run_timeout), 2**31 - 1)


def _pod(work: Work, settings: Cluster) -> Json:
    volumes: dict[str, Json] = {folder: {} for folder in work.writable}
    volumes["/dev/shm"] = {"medium": "Memory", "sizeLimit": "16Gi"}
    names = {folder: folder.strip("/").replace("/", "-") for folder in volumes}
    mounts = [{"name": name, "mountPath": folder} for folder, name in names.items()]
    optional = {
        "runtimeClassName": settings.runtime_class,
        "serviceAccountName": settings.service_account,
        "priorityClassName": settings.priority_class,
        "imagePullSecrets": [{"name": name} for name in settings.pull_secrets],
    }
    return {
        "restartPolicy": "Never",
        # The pod's deadline, unlike the Job's, leaves the pod there to say what happened.
        "activeDeadlineSeconds": _deadline(settings),
        "terminationGracePeriodSeconds": 5,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "nodeSelector": {**settings.node_selector, **dict(work.selector)},
        "tolerations": _tolerations(settings),
        "securityContext": {
            "runAsNonRoot": settings.user != 0,
            **user(work.image_user, settings),
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "containers": [_container(work, settings) | {"volumeMounts": mounts}],
        "volumes": [{"name": names[folder], "emptyDir": kind} for folder, kind in volumes.items()],
        **{key: value for key, value in optional.items() if value},
    }


def _container(work: Work, settings: Cluster) -> Json:
    variables = {"NVIDIA_DRIVER_CAPABILITIES": "compute,utility", **work.variables}
    return {
        "name": CONTAINER,
        "image": work.image,
        "imagePullPolicy": "IfNotPresent",
        "command": [_literal(word) for word in numbering.command(work.python, work.command)],
        "env": [
            {"name": name, "value": _literal(value)}
            for name, value in sorted(variables.items())
            if name not in DEVICE_VARIABLES
        ],
        "workingDir": work.folder,
        "resources": {
            "requests": dict(settings.resources.get("requests", {})),
            "limits": {**settings.resources.get("limits", {}), settings.resource: "1"},
        },
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "readOnlyRootFilesystem": True,
        },
        "terminationMessagePolicy": "FallbackToLogsOnError",
    }


def _literal(text: str) -> str:
    """The kubelet expands `$(NAME)`, and halves `$$`."""
    return text.replace("$", "$$")


def _tolerations(settings: Cluster) -> list[Json]:
    named = {toleration.key for toleration in settings.tolerations}
    lost = [
        Toleration(key, "Exists", effect="NoExecute", seconds=LOST_NODE_SECONDS)
        for key in LOST_NODE_TAINTS
        if key not in named
    ]
    found = []
    for each in (*nodes.tolerations(settings), *lost):
        fields = {"key": each.key, "operator": each.operator, "value": each.value}
        rest = {"effect": each.effect, "tolerationSeconds": each.seconds}
        found.append({k: v for k, v in (fields | rest).items() if v not in ("", None)})
    return found
