"""Takes out of a text what would identify a person or a machine, or let someone in."""

import contextlib
import getpass
import re
import socket
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from cuda_matrix.support import secrets

# Too common as words to be taken out, and they name nobody.
ORDINARY = {
    *("root", "user", "admin", "runner", "ubuntu", "debian", "docker", "localhost", "test"),
    *("build", "cuda", "matrix", "nvidia", "torch", "python", "gpu", "jax", "cupy", "local"),
}
# Never copied into an image.
SECRET_FILES = (
    *(".env", ".envrc", ".netrc", ".pypirc", ".condarc", ".git-credentials", "pip.conf"),
    *(".aws", ".docker", ".kube", ".ssh"),
)
ANY_MACHINE = [
    (r"(?<![\w.>~-])/(?:(?:home|Users|mnt/[a-z]/Users)/[^/\s:'\"]+|root(?![\w.-]))", "~"),
    (r"\b(GPU|MIG)-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", r"\1-<uuid>"),
    (r"(?i)(serial number\s*:\s*)\d+", r"\1<serial>"),
]


def scrub(text: str) -> str:
    return _scrubber()(text)


def scrub_all(value: Any) -> Any:
    """Every text in a JSON value."""
    clean = _scrubber()

    def walk(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: walk(inner) for key, inner in item.items()}
        if isinstance(item, list | tuple):
            return list(map(walk, item))
        return clean(item) if type(item) is str else item

    return walk(value)


def _scrubber() -> Callable[[str], str]:
    user = ""
    with contextlib.suppress(KeyError, OSError):
        user = getpass.getuser()
    return _compiled(secrets.known(), str(Path.home()), socket.gethostname(), user)


@lru_cache(maxsize=1)
def _compiled(known: tuple[str, ...], home: str, host: str, user: str) -> Callable[[str], str]:
    rules = []
    if len(home) > 1:
        rules.append((rf"(?<![\w.>~-]){re.escape(home)}(?![\w.-])", "~"))
    rules += ANY_MACHINE
    for name, mark in {host: "<host>", host.partition(".")[0]: "<host>", user: "<user>"}.items():
        if len(name) > 2 and name.lower() not in ORDINARY:
            rules.append((rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", mark))
    patterns = [(re.compile(pattern), mark) for pattern, mark in rules]

    def clean(text: str) -> str:
        text = secrets.hide_all(known, text)
        for pattern, mark in patterns:
            text = pattern.sub(mark, text)
        return text

    # Thousands of results repeat the same few probe names and paths.
    remembered = lru_cache(maxsize=4096)(clean)
    return lambda text: remembered(text) if len(text) < 1000 else clean(text)
