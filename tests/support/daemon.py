"""A Docker client that leaves the daemon as it found it."""

import contextlib

import docker


@contextlib.contextmanager
def tidy_client():
    client = docker.from_env(timeout=600)
    ours = {"label": "cuda-matrix"}

    def tags():
        return {tag for image in client.images.list(filters=ours) for tag in image.tags}

    def volumes():
        return {volume.name for volume in client.volumes.list(filters=ours)}

    tags_before, volumes_before = tags(), volumes()
    yield client
    for tag in sorted(tags() - tags_before, key=lambda tag: tag.startswith("cuda-matrix/layer")):
        client.images.remove(tag, force=True)
    for name in volumes() - volumes_before:
        client.volumes.get(name).remove()
