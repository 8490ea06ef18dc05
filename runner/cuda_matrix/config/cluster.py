"""The `kubernetes:` block. Names are checked here, where a mistake still has a line number."""

import re
from collections.abc import Callable
from typing import Any

from cuda_matrix.config import values
from cuda_matrix.config.document import Node
from cuda_matrix.model.config import Cluster, Toleration
from cuda_matrix.support.text import did_you_mean

_WORD = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_VALUE = r"[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?"
NAMESPACE = re.compile(_WORD)
NAME = re.compile(rf"{_WORD}(\.{_WORD})*")
LABEL_KEY = re.compile(rf"({NAME.pattern}/)?{_VALUE}")
LABEL_VALUE = re.compile(rf"({_VALUE})?")
QUANTITY = re.compile(r"([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[mkMGTPE]|[eE][0-9]+)?")
OPERATORS = ("Equal", "Exists")
EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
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


def cluster(node: Node) -> Cluster:
    if node.is_empty:
        return Cluster()
    for key, item in node.fields("kubernetes").items():
        if key in MANIFEST_KEYS:
            raise item.error(f"'{key}' is called '{MANIFEST_KEYS[key]}' here.")
    keys = node.fields("kubernetes", READERS)
    found = Cluster(**{key: READERS[key](item, key) for key, item in keys.items()})
    if any(found.resource in amounts for amounts in found.resources.values()):
        raise keys.get("resources", node).error(
            f"leave {found.resource} out of resources: each Job asks for one."
        )
    return found


def _matching(pattern: re.Pattern[str], example: str) -> Callable[[Node, str], str]:
    def read(node: Node, what: str) -> str:
        text = node.text(what)
        if not pattern.fullmatch(text):
            raise node.error(f"{what} cannot be '{text}'. Kubernetes takes {example}.")
        return text

    return read


_name = _matching(NAME, "lower-case letters, digits, '-' and '.'")
_key = _matching(LABEL_KEY, "a name such as nvidia.com/gpu")
_quantity = _matching(QUANTITY, "an amount such as 2, 500m or 8Gi")


def _label_value(node: Node, what: str) -> str:
    read = _matching(LABEL_VALUE, "up to 63 letters, digits, '-', '_' and '.'")
    return "" if node.raw.value == "" else read(node, what)


def _mapping(read: Callable[[Node, str], str]) -> Callable[[Node, str], dict[str, str]]:
    def mapping(node: Node, what: str) -> dict[str, str]:
        items = {} if node.is_empty else node.fields(what)
        for key, item in items.items():
            if not LABEL_KEY.fullmatch(key):
                raise item.error(f"'{key}' cannot be a key of {what}, as example.com/pool can.")
        return {key: read(item, key) for key, item in items.items()}

    return mapping


def _spelt(node: Node, what: str, choices: tuple[str, ...]) -> str:
    text = node.text(what)
    for choice in choices:
        if choice.lower() == text.lower():
            return choice
    raise node.error(f"{what} cannot be '{text}'. {did_you_mean(text, choices)}")


def _toleration(node: Node) -> Toleration:
    if not node.is_mapping:
        return Toleration(key=_key(node, "a toleration"), operator="Exists")
    keys = node.fields("a toleration", ["key", "operator", "value", "effect", "tolerationSeconds"])
    seconds = keys.get("tolerationSeconds")
    found = Toleration(
        key=_key(keys["key"], "key") if "key" in keys else "",
        operator=_spelt(keys["operator"], "operator", OPERATORS) if "operator" in keys else "Equal",
        value=_label_value(keys["value"], "value") if "value" in keys else "",
        effect=_spelt(keys["effect"], "effect", EFFECTS) if "effect" in keys else "",
        seconds=_whole(seconds, "tolerationSeconds") if seconds else None,
    )
    if found.operator == "Exists" and found.value:
        raise node.error("a toleration with `operator: Exists` takes no value.")
    if found.operator == "Equal" and not found.key:
        raise node.error("a toleration needs a key, or `operator: Exists` to match every taint.")
    if seconds and found.effect != "NoExecute":
        raise seconds.error("tolerationSeconds needs `effect: NoExecute`.")
    return found


def _secret(node: Node) -> str:
    if node.is_mapping:
        node = node.fields("a pull secret", ["name"], required=["name"])["name"]
    return _name(node, "a pull secret's name")


def _resources(node: Node, what: str) -> dict[str, dict[str, str]]:
    keys = node.fields(what, ["requests", "limits"])
    return {key: _mapping(_quantity)(item, key) for key, item in keys.items()}


def _whole(node: Node, what: str) -> int:
    return 0 if node.text(what) == "0" else values.count(node, what)


def _jobs(node: Node, what: str) -> int:
    if (count := values.count(node, what)) > MOST_JOBS:
        raise node.error(f"{what} may be {MOST_JOBS} at most, not {count}.")
    return count


def _user(node: Node, what: str) -> int | str:
    text = node.text(what).lower()
    if text == "cluster":
        return text
    if not text.isdigit():
        raise node.error(f"{what} must be a number, or `cluster`, not '{text}'.")
    return _whole(node, what)


READERS: dict[str, Callable[[Node, str], Any]] = {
    "context": Node.text,
    "namespace": _matching(NAMESPACE, "up to 63 lower-case letters, digits and '-'"),
    "jobs": _jobs,
    "node_selector": _mapping(_label_value),
    "tolerations": lambda node, _: tuple(map(_toleration, node.items())),
    "runtime_class": _name,
    "pull_secrets": lambda node, _: values.several(node, _secret),
    "resource": _key,
    "resources": _resources,
    "service_account": _name,
    "priority_class": _name,
    "user": _user,
    "labels": _mapping(_label_value),
    "annotations": _mapping(Node.text),
    "pending_timeout": values.seconds,
    "run_timeout": values.seconds,
    "api_timeout": values.seconds,
}
