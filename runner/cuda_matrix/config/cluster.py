"""The `kubernetes:` block. Names are checked here, where a mistake still has a line number."""

import re

from cuda_matrix.config import values
from cuda_matrix.config.document import Node
from cuda_matrix.config.readers import SCALAR, TEXT, Reader, Section, listed, reads
from cuda_matrix.model.config import Cluster, Toleration

_WORD = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_VALUE = r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?"
NAMESPACE = re.compile(_WORD)
NAME = re.compile(rf"{_WORD}(\.{_WORD})*")
LABEL_KEY = re.compile(rf"({NAME.pattern}/)?{_VALUE}")
LABEL_VALUE = re.compile(rf"({_VALUE})?")
QUANTITY = re.compile(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE]|[eE][0-9]+)?")
# Each has a thread and an open connection here.
MOST_JOBS = 500
# What the same settings are called in a pod's manifest, which people copy from.
MANIFEST_KEYS = {
    "nodeSelector": "node_selector",
    "runtimeClassName": "runtime_class",
    "imagePullSecrets": "pull_secrets",
    "serviceAccountName": "service_account",
    "priorityClassName": "priority_class",
    "parallelism": "jobs",
    "runAsUser": "user",
}


def _matching(pattern: re.Pattern[str], example: str) -> Reader[str]:
    def read(node: Node, what: str) -> str:
        text = node.text(what)
        if not pattern.fullmatch(text):
            raise node.error(f"{what} cannot be '{text}'. Kubernetes takes {example}.")
        return text

    return Reader(read, SCALAR)


_name = _matching(NAME, "lower-case letters, digits, '-' and '.'")
_key = _matching(LABEL_KEY, "a name such as nvidia.com/gpu")
_quantity = _matching(QUANTITY, "an amount such as 2, 500m or 8Gi")


namespace = _matching(NAMESPACE, "up to 63 lower-case letters, digits and '-'")


@reads(SCALAR)
def _label_value(node: Node, what: str) -> str:
    read = _matching(LABEL_VALUE, "up to 63 letters, digits, '-', '_' and '.'")
    return "" if node.raw.value == "" else read(node, what)


def _mapping(read: Reader[str]) -> Reader[dict[str, str]]:
    @reads({"type": "object", "additionalProperties": SCALAR})
    def mapping(node: Node, what: str) -> dict[str, str]:
        items = {} if node.is_empty else node.fields(what)
        for key, item in items.items():
            if not LABEL_KEY.fullmatch(key):
                raise item.error(f"'{key}' cannot be a key of {what}, as example.com/pool can.")
        return {key: read(item, key) for key, item in items.items()}

    return mapping


@reads({"type": "integer", "minimum": 0})
def _whole(node: Node, what: str) -> int:
    return 0 if node.text(what) == "0" else values.count(node, what)


TOLERATION = Section(
    "a toleration",
    {
        "key": _key,
        "operator": values.choice("Equal", "Exists"),
        "value": _label_value,
        "effect": values.choice("NoSchedule", "PreferNoSchedule", "NoExecute"),
        "tolerationSeconds": _whole,
    },
)
SECRET = Section("a pull secret", {"name": _name}, required=["name"])
RESOURCES = Section("resources", dict.fromkeys(["requests", "limits"], _mapping(_quantity)))


@reads({"anyOf": [TEXT, TOLERATION.schema]})
def _toleration(node: Node, _: str) -> Toleration:
    if not node.is_mapping:
        return Toleration(key=_key(node, "a toleration"), operator="Exists")
    keys = TOLERATION.read(node)
    found = Toleration(seconds=keys.pop("tolerationSeconds", None), **keys)
    if found.operator == "Exists" and found.value:
        raise node.error("a toleration with `operator: Exists` takes no value.")
    if found.operator == "Equal" and not found.key:
        raise node.error("a toleration needs a key, or `operator: Exists` to match every taint.")
    if found.seconds is not None and found.effect != "NoExecute":
        raise node.error("tolerationSeconds needs `effect: NoExecute`.")
    return found


@reads({"anyOf": [TEXT, SECRET.schema]})
def _secret(node: Node, _: str) -> str:
    return _name(SECRET.nodes(node)["name"] if node.is_mapping else node, "a pull secret's name")


@reads(values.count.schema | {"maximum": MOST_JOBS})
def _jobs(node: Node, what: str) -> int:
    if (count := values.count(node, what)) > MOST_JOBS:
        raise node.error(f"{what} may be {MOST_JOBS} at most, not {count}.")
    return count


@reads({"anyOf": [_whole.schema, {"const": "cluster"}]})
def _user(node: Node, what: str) -> int | str:
    text = node.text(what).lower()
    if text == "cluster":
        return text
    if not text.isdigit():
        raise node.error(f"{what} must be a number, or `cluster`, not '{text}'.")
    return _whole(node, what)


KUBERNETES = Section(
    "kubernetes",
    {
        "context": values.string.about("The kubeconfig's context; the default is its current one"),
        "namespace": namespace.about("The default is the context's"),
        "jobs": _jobs.about("Jobs in flight", Cluster.jobs),
        "node_selector": _mapping(_label_value).about("Only nodes with these labels"),
        "tolerations": listed(_toleration).about("As in a pod, or only a taint's key"),
        "runtime_class": _name.about("The pods' RuntimeClass, such as nvidia"),
        "pull_secrets": values.several(_secret).about("Secrets for pulling from the registry"),
        "resource": _key.about("The resource that each Job asks for one of", Cluster.resource),
        "resources": Reader(lambda node, _: RESOURCES.read(node), RESOURCES.schema),
        "service_account": _name.about("The pods' service account; its token is never mounted"),
        "priority_class": _name.about("The pods' PriorityClass"),
        "user": _user.about("A uid, or cluster for one that admission assigns"),
        "labels": _mapping(_label_value).about("More labels for Jobs and pods"),
        "annotations": _mapping(values.string).about("Annotations for Jobs and pods"),
        "pending_timeout": values.seconds.about(
            "Seconds to wait for a node", Cluster.pending_timeout
        ),
        "run_timeout": values.seconds.about("Seconds until a pod is ended", Cluster.run_timeout),
        "api_timeout": values.seconds.about("Seconds without the API server", Cluster.api_timeout),
    },
)


@reads(KUBERNETES.schema | {"type": ["object", "null"]})
def cluster(node: Node, _: str) -> Cluster:
    if node.is_empty:
        return Cluster()
    for key, item in node.fields("kubernetes").items():
        if key in MANIFEST_KEYS:
            raise item.error(f"'{key}' is called '{MANIFEST_KEYS[key]}' here.")
    found = Cluster(**KUBERNETES.read(node))
    if any(found.resource in amounts for amounts in found.resources.values()):
        raise (
            KUBERNETES.nodes(node)
            .get("resources", node)
            .error(f"leave {found.resource} out of resources: each Job asks for one.")
        )
    return found
