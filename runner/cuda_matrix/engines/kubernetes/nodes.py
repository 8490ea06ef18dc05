"""A cluster's nodes as pools: one for each GPU model and driver, by NVIDIA's labels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cuda_matrix.model.config import Cluster, Toleration

Labels = Mapping[str, str]
Selector = tuple[tuple[str, str], ...]

ARCHITECTURE = "kubernetes.io/arch"
GPU = "nvidia.com/gpu"
# The labels that spell a version, newest scheme first.
DRIVER = (
    ["nvidia.com/cuda.driver-version.full"],
    [f"nvidia.com/cuda.driver.{part}" for part in ("major", "minor", "rev")],
    [f"nvidia.com/cuda.driver.{part}" for part in ("major", "minor")],
)
CUDA = (
    ["nvidia.com/cuda.runtime-version.full"],
    [f"nvidia.com/cuda.runtime.{part}" for part in ("major", "minor")],
)
CAPABILITY = ([f"{GPU}.compute.major", f"{GPU}.compute.minor"],)
# Kubernetes sets these for a node's health; any other taint is someone's choice.
HEALTH_TAINT = "node.kubernetes.io/"


@dataclass(frozen=True)
class Pool:
    gpu: str
    capability: str
    driver: str
    cuda: str | None
    selector: Selector
    nodes: tuple[str, ...]
    # Why none of the nodes can take a Job now, if none can.
    outage: str | None


@dataclass(frozen=True)
class NodePools:
    pools: tuple[Pool, ...]
    # GPU nodes that belong to no pool, by the reason.
    left_out: Mapping[str, Sequence[str]]


class _LeftOut(Exception):
    pass


def survey(nodes: Iterable[dict[str, Any]], settings: Cluster, architecture: str) -> NodePools:
    alike: dict[Selector, list[Pool]] = defaultdict(list)
    left_out: dict[str, list[str]] = defaultdict(list)
    for node in sorted(filter(_has_gpu, nodes), key=lambda node: node["metadata"]["name"]):
        try:
            alone = _pool(node, settings, architecture)
            alike[alone.selector].append(alone)
        except _LeftOut as reason:
            left_out[str(reason)].append(node["metadata"]["name"])
    # Labels can spell one pair in several ways, and a selector matches only one of them.
    pools: dict[tuple[str, str], Pool] = {}
    for pool in sorted(map(_joined, alike.values()), key=_preference):
        pools.setdefault((pool.gpu, pool.driver), pool)
    return NodePools(tuple(pools[pair] for pair in sorted(pools)), dict(left_out))


def model(product: str) -> str:
    """The driver's name for a GPU, from a label in which every space has become a hyphen."""
    name = product.removesuffix("-SHARED").replace("-", " ")
    return re.sub(r" (SXM\d?|PCIE|DGXS|FHHL) (?=\d+GB)", r"-\1-", name)


def tolerations(settings: Cluster) -> tuple[Toleration, ...]:
    """The user's, and those for the taint that keeps pods with no use for a GPU away."""
    keys = dict.fromkeys([GPU, settings.resource])
    return (*settings.tolerations, *(Toleration(key, "Exists") for key in keys))


def listing(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _has_gpu(node: dict[str, Any]) -> bool:
    labels = node["metadata"].get("labels", {})
    present = f"{GPU}.product" in labels or labels.get(f"{GPU}.present") == "true"
    return present or bool(_offers(node))


def _offers(node: dict[str, Any]) -> list[str]:
    amounts = node.get("status", {}).get("allocatable", {})
    return sorted(
        name for name in amounts if name.startswith("nvidia.com/") and amounts[name] != "0"
    )


def _pool(node: dict[str, Any], settings: Cluster, architecture: str) -> Pool:
    labels = node["metadata"].get("labels", {})
    if labels.get(ARCHITECTURE, architecture) != architecture:
        raise _LeftOut(f"{labels[ARCHITECTURE]}, and images made here are {architecture}")
    if taint := _untolerated(node, settings, for_health=False):
        raise _LeftOut(f"tainted {taint}, which `tolerations` does not name")
    offers = _offers(node)
    if offers and not _amount(node, settings.resource):
        raise _LeftOut(f"no {settings.resource}; set `resource` to {' or '.join(offers)}")
    # A MIG profile has labels of its own; a shared GPU keeps those of the resource that it shares.
    products = ([f"{settings.resource.removesuffix('.shared')}.product"], [f"{GPU}.product"])
    product, driver, capability = (_first(labels, s) for s in (products, DRIVER, CAPABILITY))
    for found, schemes in ((product, products), (driver, DRIVER), (capability, CAPABILITY)):
        if not found:
            raise _LeftOut(f"no label {' or '.join(schemes[0])}, which GPU Feature Discovery sets")
    cuda = _first(labels, CUDA)
    for found in filter(None, (driver, capability, cuda)):
        if not re.fullmatch(r"[0-9]+(\.[0-9]+)+", _spelling(found)):
            raise _LeftOut(f"the label {next(iter(found))} gives '{_spelling(found)}', no version")
    return Pool(
        gpu=model(_spelling(product)),
        capability=_spelling(capability),
        driver=_spelling(driver),
        cuda=_spelling(cuda) or None,
        selector=tuple((product | driver | _first(labels, [[ARCHITECTURE]])).items()),
        nodes=(node["metadata"]["name"],),
        outage=_outage(node, settings),
    )


def _first(labels: Labels, schemes: Iterable[Sequence[str]]) -> dict[str, str]:
    whole = (keys for keys in schemes if all(labels.get(key) for key in keys))
    return {key: labels[key] for key in next(whole, ())}


def _spelling(parts: Labels) -> str:
    return ".".join(parts.values())


def _amount(node: dict[str, Any], resource: str) -> bool:
    return bool(node.get("status", {}).get("allocatable", {}).get(resource, "0") != "0")


def _outage(node: dict[str, Any], settings: Cluster) -> str | None:
    conditions = {c["type"]: c["status"] for c in node.get("status", {}).get("conditions", ())}
    cordon = {"key": f"{HEALTH_TAINT}unschedulable", "effect": "NoSchedule"}
    if node.get("spec", {}).get("unschedulable") and not _tolerated(cordon, settings):
        return "is cordoned"
    if conditions.get("Ready") != "True":
        return "is not ready"
    if taint := _untolerated(node, settings, for_health=True):
        return f"is tainted {taint}"
    return None if _amount(node, settings.resource) else f"offers no {settings.resource}"


def _untolerated(node: dict[str, Any], settings: Cluster, for_health: bool) -> str | None:
    for taint in node.get("spec", {}).get("taints", ()):
        binding = taint["effect"] != "PreferNoSchedule" and not _tolerated(taint, settings)
        if binding and taint["key"].startswith(HEALTH_TAINT) == for_health:
            value = f"={taint['value']}" if taint.get("value") else ""
            return f"{taint['key']}{value}:{taint['effect']}"
    return None


def _tolerated(taint: Labels, settings: Cluster) -> bool:
    return any(
        toleration.key in ("", taint["key"])
        and toleration.effect in ("", taint["effect"])
        and (toleration.operator == "Exists" or toleration.value == taint.get("value", ""))
        for toleration in tolerations(settings)
    )


def _joined(alike: Sequence[Pool]) -> Pool:
    first, working = alike[0], [pool for pool in alike if not pool.outage]
    outage = None if working else listing([f"{pool.nodes[0]} {pool.outage}" for pool in alike])
    nodes = tuple(pool.nodes[0] for pool in working or alike)
    return Pool(
        first.gpu, first.capability, first.driver, first.cuda, first.selector, nodes, outage
    )


def _preference(pool: Pool) -> tuple[bool, bool, int]:
    """Nodes that work, then GPUs that no other pod is on, then the most nodes."""
    shared = any(value.endswith("-SHARED") for _, value in pool.selector)
    return bool(pool.outage), shared, -len(pool.nodes)
