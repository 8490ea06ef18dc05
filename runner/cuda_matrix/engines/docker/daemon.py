"""The connection to the daemon, and what kind of daemon it is."""

import contextlib
import tempfile
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import docker
import requests
import urllib3
from docker.errors import APIError, DockerException
from docker.types import Mount

from cuda_matrix.cache import Cache
from cuda_matrix.errors import trouble

# On every image and container that we make.
OURS = {"cuda-matrix": "true"}
ERRORS = (DockerException, requests.RequestException, urllib3.exceptions.HTTPError, ConnectionError)
ADVICE = "Check `docker info` and run again, or use --engine local."
GREETING_SECONDS = 15
# The daemon is silent while it unpacks a layer, which takes minutes on a slow disk.
WORK_SECONDS = 1800


@contextlib.contextmanager
def asking(doing: str) -> Iterator[None]:
    """Turns the SDK's errors into Trouble."""
    try:
        yield
    except ERRORS as error:
        raise trouble("engine", f"{doing} failed", explanation(error), ADVICE) from error


def explanation(error: Exception) -> str:
    return str(getattr(error, "explanation", None) or error)


class Daemon:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._sees_our_paths: bool | None = None

    @cached_property
    def api(self) -> Any:
        with asking("Reaching the Docker daemon"):
            api = docker.from_env(timeout=GREETING_SECONDS).api
            api.ping()
        api.timeout = WORK_SECONDS
        return api

    @cached_property
    def info(self) -> dict[str, Any]:
        with asking("Reaching the Docker daemon"):
            return {**self.api.info(), "Components": self.api.version().get("Components") or []}

    @property
    def is_podman(self) -> bool:
        return any("podman" in part["Name"].lower() for part in self.info["Components"])

    @property
    def is_rootless(self) -> bool:
        return any("rootless" in option for option in self.info.get("SecurityOptions") or ())

    @property
    def takes_partial_images(self) -> bool:
        """Whether `load` accepts an image without the layers that the daemon has already."""
        return not self.is_podman and "containerd" not in str(self.info.get("DriverStatus"))

    def describe(self) -> str:
        return f"{'Podman' if self.is_podman else 'Docker'} {self.info['ServerVersion']}"

    def sees_our_paths(self, image: str) -> bool:
        """It does not when it is remote, or when we run in a container beside it."""
        if self._sees_our_paths is None:
            with tempfile.TemporaryDirectory(dir=self._cache.folder("locks")) as token:
                settings = self.api.create_host_config(mounts=[Mount("/token", token, type="bind")])
                try:
                    made = self.api.create_container(
                        image, ["none"], host_config=settings, labels=OURS
                    )
                except APIError as error:
                    if token not in explanation(error):
                        raise
                    self._sees_our_paths = False
                else:
                    self.remove(made)
                    self._sees_our_paths = True
        return self._sees_our_paths

    def remove(self, container: object) -> None:
        # A daemon that has gone is reported by whatever it interrupted.
        with contextlib.suppress(*ERRORS):
            self.api.remove_container(container, force=True, v=True)
