"""What this tool has left in a Docker daemon."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from docker.errors import APIError, NotFound

from cuda_matrix.engines.docker.daemon import NAME_PREFIX, OURS, Daemon, asking, explanation
from cuda_matrix.engines.docker.images import LAYER_REPOSITORY
from cuda_matrix.model.leftover import Leftover

# The label alone would not do: the user's own images inherit it when they are built on ours.
OUR_TAG = rf"(cuda-matrix:.*-[0-9a-f]{{12}}|{LAYER_REPOSITORY}:[0-9a-f-]+)"


def find(daemon: Daemon) -> Iterator[Leftover]:
    """In the order in which they can be removed. The caller holds the gate, and no run is live."""
    api, labelled = daemon.api, {"label": list(OURS)}
    with asking("Listing what the daemon holds"):
        # Podman puts a registry's name in front of a name that has none.
        ours = re.compile(r"([^/]+/(library/)?)?" * daemon.is_podman + OUR_TAG)
        containers = daemon.orphans(live=())
        images = api.images(filters=labelled)
        tags = [tag for image in images for tag in image["RepoTags"] or () if ours.fullmatch(tag)]
        tags.sort(key=lambda tag: LAYER_REPOSITORY in tag)
        freed = _freed_by(api, [i for i in images if set(i["RepoTags"] or ["none"]) <= set(tags)])
        listed = api.volumes(filters=labelled)["Volumes"] or ()
        volumes = [volume["Name"] for volume in listed if volume["Name"].startswith(NAME_PREFIX)]
    for kind, noun, names, count, remove in (
        (
            "images",
            "container",
            containers,
            None,
            partial(api.remove_container, force=True, v=True),
        ),
        ("images", "image", tags, freed, api.remove_image),
        ("kernels", "volume", volumes, None, api.remove_volume),
    ):
        if names:
            what = f"{len(names)} {noun}{'s' * (len(names) > 1)} in {daemon.describe()}"
            yield Leftover(kind, what, count, partial(_remove, names, remove))


def _freed_by(api: Any, images: Sequence[dict[str, Any]]) -> int:
    """Each of our layers once, and none of a base that was pulled."""
    sizes = {}
    for image in images:
        layers = api.inspect_image(image["Id"])["RootFS"].get("Layers") or ()
        # Newest first. Steps that change only settings have no layer, and no size.
        steps = [step["Size"] for step in api.history(image["Id"]) if step["Size"]]
        sizes[tuple(layers)] = steps[0] if steps else 0
    return sum(sizes.values())


def _remove(names: Sequence[str], remove: Callable[[str], object]) -> list[str]:
    """Nothing in use is forced. An image that others are built on only loses our name for it."""
    stayed = []
    with asking("Removing what the daemon holds"):
        for name in names:
            try:
                remove(name)
            except NotFound:
                pass
            except APIError as error:
                stayed.append(f"{name}: {explanation(error)}")
    return stayed
