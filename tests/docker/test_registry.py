"""Small images into a real registry on loopback. tests/kubernetes pushes whole cells."""

import contextlib
import os
import re

import pytest

from cuda_matrix.engines.build.archive import Archive, Member
from cuda_matrix.engines.docker.daemon import Daemon
from cuda_matrix.engines.docker.images import Images
from cuda_matrix.engines.pushing import Registry, tag_of
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.progress import Progress, TaskStarted
from tests.support.registry import registry, unused_address

pytestmark = pytest.mark.docker
SHARED_BYTES = 1_000_000


@pytest.fixture
def connection(daemon, tmp_path, monkeypatch):
    (tmp_path / "config.json").write_text("{}")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    with contextlib.closing(Daemon(Cache(tmp_path / "cache"))) as connection:
        yield connection


@pytest.fixture
def siblings(connection):
    """Two images on one parent."""

    def add(parent, size):
        data = os.urandom(size)
        files = Archive([Member(f"/{size}", data=data, size=size)])
        return Images(connection, Progress()).add(parent, "it", files.content_key(), lambda: files)

    parent = add(None, SHARED_BYTES)
    return [add(parent, 10), add(parent, 20)]


def test_a_layer_is_stored_once_and_an_image_sent_once(connection, siblings, tmp_path):
    with registry(tmp_path) as address:

        def push():
            events = []
            target = Registry(connection, f"{address}/a/b", Progress(events.append))
            names = [target.push(image, "torch-2.6+cu124") for image in siblings]
            return names, [event.activity for event in events if isinstance(event, TaskStarted)]

        first, activities = push()
        assert (activities, push()) == (["push", "push"], (first, []))
    assert len(set(first)) == 2
    assert re.fullmatch(rf"{address}/a/b:torch-2.6-cu124-\w{{20}}@sha256:\w{{64}}", first[0])
    blobs = {path.parent.name: path.stat().st_size for path in tmp_path.glob("**/blobs/**/data")}
    assert first[0][-64:] in blobs
    assert SHARED_BYTES < sum(blobs.values()) < 1.1 * SHARED_BYTES
    assert connection.api.images(f"{address}/a/b") == []


def test_two_builds_of_the_same_image_have_one_tag(connection, siblings):
    images, dockerfile = Images(connection, Progress()), f"FROM {siblings[0].tag}\nENV A=1\n"
    first = images.build("cuda-matrix:test", dockerfile, None)
    connection.api.remove_image(first.tag)
    second = images.build("cuda-matrix:test", dockerfile, None)
    other = images.build("cuda-matrix:test", dockerfile.replace("A=1", "A=2"), None)
    assert first.id != second.id
    assert tag_of(first, "a") == tag_of(second, "a") != tag_of(other, "a")


def test_a_refusal_says_what_to_do(connection, siblings, tmp_path):
    with registry(tmp_path, password="hunter2") as private:
        for address, advice in [(private, "docker login"), (unused_address(), "can reach")]:
            with pytest.raises(
                InfrastructureError, match=f"Pushing to {address}/a failed"
            ) as error:
                Registry(connection, f"{address}/a", Progress()).push(siblings[0], "it")
            assert (error.value.cause, advice in error.value.advice) == ("network", True)
