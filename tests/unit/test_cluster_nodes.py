"""Nodes into pools."""

import pytest

from cuda_matrix.engines.kubernetes import nodes
from cuda_matrix.model.config import Cluster, Toleration
from tests.support.cluster import gpu_labels

T4 = gpu_labels("Tesla-T4", "535.104.05", "7.5", "12.2")
A100 = gpu_labels("NVIDIA-A100-SXM4-40GB", "550.54.15", "8.0", "12.4")
PRODUCT = "nvidia.com/gpu.product"


def node(name, labels, offers=None, ready="True", **spec):
    status = {
        "allocatable": {"cpu": "8", **({"nvidia.com/gpu": "1"} if offers is None else offers)},
        "conditions": [{"type": "Ready", "status": ready}],
    }
    metadata = {"name": name, "labels": {"kubernetes.io/arch": "amd64", **labels}}
    return {"metadata": metadata, "spec": spec, "status": status}


def taint(key, effect="NoSchedule", **more):
    return [{"key": key, "effect": effect, **more}]


def survey(*found, **settings):
    return nodes.survey(found, Cluster(**settings), "amd64")


def test_one_pool_for_each_model_and_driver():
    newer = T4 | {"nvidia.com/cuda.driver-version.full": "570.86.15"}
    found = survey(
        node("b", T4), node("c", newer), node("a", T4), node("d", A100), node("e", {}, {})
    )
    assert [(p.gpu, p.capability, p.driver, p.nodes) for p in found.pools] == [
        ("NVIDIA A100-SXM4-40GB", "8.0", "550.54.15", ("d",)),
        ("Tesla T4", "7.5", "535.104.05", ("a", "b")),
        ("Tesla T4", "7.5", "570.86.15", ("c",)),
    ]
    assert dict(found.pools[1].selector) == {
        PRODUCT: "Tesla-T4",
        "nvidia.com/cuda.driver-version.full": "535.104.05",
        "kubernetes.io/arch": "amd64",
    }
    assert found.left_out == {}


@pytest.mark.parametrize(("rev", "driver"), [("05", "535.104.05"), ("", "535.104")])
def test_the_older_labels(rev, driver):
    labels = {key: value for key, value in T4.items() if "-version" not in key}
    parts = {"driver.major": "535", "driver.minor": "104", "driver.rev": rev}
    parts |= {"runtime.major": "12", "runtime.minor": "2"}
    labels |= {f"nvidia.com/cuda.{key}": value for key, value in parts.items()}
    (pool,) = survey(node("a", labels)).pools
    assert (pool.driver, pool.cuda) == (driver, "12.2")
    assert dict(pool.selector)["nvidia.com/cuda.driver.minor"] == "104"


@pytest.mark.parametrize(
    "name",
    [
        *("NVIDIA H100 80GB HBM3", "NVIDIA A100 80GB PCIe", "Tesla V100-PCIE-16GB"),
        *("NVIDIA A100-SXM4-40GB MIG 1g.5gb", "NVIDIA GeForce RTX 4090", "NVIDIA H100 NVL"),
    ],
)
def test_a_gpu_has_the_name_that_it_has_on_one_machine(name):
    assert nodes.model(name.replace(" ", "-")) == name


def test_shared_gpus_serve_only_where_no_others_do():
    shared = [node(name, T4 | {PRODUCT: "Tesla-T4-SHARED"}) for name in "ab"]
    assert [pool.nodes for pool in survey(*shared, node("c", T4)).pools] == [("c",)]
    (pool,) = survey(*shared, node("c", T4, unschedulable=True)).pools
    assert (pool.gpu, pool.nodes, pool.outage) == ("Tesla T4", ("a", "b"), None)


@pytest.mark.parametrize(
    ("resource", "gpu"),
    [
        ("nvidia.com/mig-1g.5gb", "NVIDIA A100-SXM4-40GB MIG 1g.5gb"),
        ("nvidia.com/gpu.shared", "NVIDIA A100-SXM4-40GB"),
    ],
)
def test_another_resource_is_used_when_asked_for(resource, gpu):
    labels = A100 | {"nvidia.com/mig-1g.5gb.product": "NVIDIA-A100-SXM4-40GB-MIG-1g.5gb"}
    split = node("a", labels, {"nvidia.com/gpu": "0", resource: "7"})
    assert survey(split).left_out == {f"no nvidia.com/gpu; set `resource` to {resource}": ["a"]}
    assert [pool.gpu for pool in survey(split, resource=resource).pools] == [gpu]


@pytest.mark.parametrize(
    ("odd", "outage"),
    [
        (node("a", T4, unschedulable=True), "a is cordoned"),
        (node("a", T4, ready="Unknown"), "a is not ready"),
        (node("a", T4, {"nvidia.com/gpu": "0"}), "a offers no nvidia.com/gpu"),
        (node("a", T4, taints=taint("node.kubernetes.io/disk-pressure")), "disk-pressure"),
    ],
)
def test_a_pair_whose_nodes_are_out_of_service_is_not_forgotten(odd, outage):
    assert outage in survey(odd).pools[0].outage
    (pool,) = survey(odd, node("b", T4)).pools
    assert (pool.nodes, pool.outage) == (("b",), None)


@pytest.mark.parametrize(
    ("odd", "why"),
    [
        (node("a", {}), "no label nvidia.com/gpu.product"),
        (node("a", {PRODUCT: "Tesla-T4"}), "no label nvidia.com/cuda.driver-version.full"),
        (node("a", T4 | {"nvidia.com/gpu.compute.major": "x"}), "gives 'x.5', no version"),
        (node("a", T4 | {"kubernetes.io/arch": "arm64"}), "arm64, and images made here are amd64"),
        (node("a", T4, taints=taint("team", value="x")), "tainted team=x:NoSchedule"),
    ],
)
def test_a_node_that_cannot_be_used_is_named(odd, why):
    found = survey(odd)
    ((reason, names),) = found.left_out.items()
    assert (found.pools, names) == ((), ["a"])
    assert why in reason


@pytest.mark.parametrize(
    ("taints", "toleration", "usable"),
    [
        (taint("nvidia.com/gpu", value="present"), None, True),
        (taint("team", "PreferNoSchedule"), None, True),
        (taint("team", value="x"), Toleration("team", value="x"), True),
        (taint("team", value="x"), Toleration("team", value="y"), False),
        (taint("team", value="x"), Toleration(operator="Exists"), True),
        (taint("team", "NoExecute"), Toleration("team", "Exists", effect="NoSchedule"), False),
    ],
)
def test_taints(taints, toleration, usable):
    found = survey(node("a", T4, taints=taints), tolerations=(toleration,) if toleration else ())
    assert bool(found.pools) == usable
