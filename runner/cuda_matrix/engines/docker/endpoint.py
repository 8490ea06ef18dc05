"""Which daemon is meant: by `--host`, else by the Docker client's own rules."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docker.context.config import get_current_context_name
from docker.errors import DockerException
from docker.tls import TLSConfig
from docker.utils import kwargs_from_env, parse_host

from cuda_matrix.engines.docker import ssh
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.support.text import did_you_mean

DEFAULT_URL = "unix:///var/run/docker.sock"


@dataclass(frozen=True)
class Endpoint:
    url: str
    tls: Any = None

    @property
    def is_remote(self) -> bool:
        """Then its files, its driver and its GPUs are not taken to be ours."""
        return not self.url.startswith(("unix:", "http+unix:"))


def find(host: str | None) -> Endpoint:
    """`host` is a URL or the name of a context. Raises UsageError if it is neither."""
    try:
        settings = _settings(host)
        endpoint = Endpoint(settings.get("base_url") or DEFAULT_URL, settings.get("tls"))
        if host:
            (ssh.command if endpoint.url.startswith("ssh:") else parse_host)(endpoint.url)
    except (DockerException, ValueError) as error:
        if host is None:
            raise DockerException(error) from error
        raise UsageError(hide_credentials(f"--host: {error}")) from error
    return endpoint


def _settings(host: str | None) -> dict[str, Any]:
    if host and "://" in host:
        return dict(kwargs_from_env({**os.environ, "DOCKER_HOST": host}))
    if host is None and os.environ.get("DOCKER_HOST"):
        return dict(kwargs_from_env())
    name = host or os.environ.get("DOCKER_CONTEXT") or get_current_context_name() or "default"
    contexts = {"default": {}, **dict(_contexts())}
    if name not in contexts:
        raise ValueError(
            f"'{name}' is neither a URL, such as ssh://{name}, nor a Docker context. "
            + did_you_mean(name, list(contexts))
        )
    return contexts[name]


def _contexts() -> Iterator[tuple[str, dict[str, Any]]]:
    """The SDK finds them only beside a config.json, which `docker context create` does not make."""
    folder = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker") / "contexts"
    for path in sorted(folder.glob("meta/*/meta.json")):
        try:
            context = json.loads(path.read_bytes())
            name, daemon = context["Name"], context["Endpoints"]["docker"]
        except (OSError, ValueError, KeyError, TypeError):
            continue
        pems = {pem.stem: str(pem) for pem in folder.glob(f"tls/{path.parent.name}/docker/*.pem")}
        pair = (pems["cert"], pems["key"]) if {"cert", "key"} <= set(pems) else None
        verify = not daemon.get("SkipTLSVerify")
        tls = TLSConfig(pair, pems.get("ca"), verify) if pems or not verify else None
        yield name, {"base_url": daemon.get("Host"), "tls": tls}
