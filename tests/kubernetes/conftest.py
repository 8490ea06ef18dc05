"""One cluster, registry and Docker daemon for the tier. The tool has only the shipped role."""

import tempfile
from pathlib import Path

import pytest

from cuda_matrix.support.cache import Cache
from tests.support import cluster_tools
from tests.support.cluster import cluster as start_cluster
from tests.support.cluster_project import BASE, ClusterProject
from tests.support.own_daemon import own_daemon
from tests.support.registry import make_image, publish, registry

PAUSE = ["ENV PATH=/usr/bin:/bin", 'CMD ["sleep", "1000d"]']


@pytest.fixture(scope="session")
def builder():
    with own_daemon() as daemon:
        yield daemon


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with registry(tmp_path_factory.mktemp("registry")) as address:
        yield address


@pytest.fixture(scope="session")
def running_cluster(shared_cache, builder, address):
    tools = cluster_tools.fetch(Cache(shared_cache))
    client = builder.client
    publish(client, make_image(client, f"{address}/pause:1", changes=PAUSE))
    make_image(client, BASE)
    with start_cluster(Path(tempfile.mkdtemp(prefix="cluster-")), tools, address) as made:
        yield made


@pytest.fixture
def cluster(running_cluster, doubles):
    """One node, with one GPU and the double's driver."""
    running_cluster.reset()
    running_cluster.install_driver(doubles())
    return running_cluster


@pytest.fixture
def fleet(tmp_path, shared_cache, cluster, builder, address, doubles):
    return ClusterProject(tmp_path / "project", shared_cache, cluster, builder, address, doubles)
