"""Takes out of a text what would identify a person or a machine, or let someone in."""

import contextlib
import getpass
import os
import re
import socket
from functools import cache
from pathlib import Path
from typing import Any

# Too common as words to be taken out, and they name nobody.
ORDINARY = {
    *("root", "user", "admin", "runner", "ubuntu", "debian", "docker", "localhost", "test"),
    *("build", "cuda", "matrix", "nvidia", "torch", "python", "gpu", "jax", "cupy", "local"),
}
SECRET_NAME = re.compile(r"TOKEN|SECRET|PASSW|CREDENTIAL|_KEY$|_AUTH$", re.IGNORECASE)
# Never copied into an image.
SECRET_FILES = (
    *(".env", ".envrc", ".netrc", ".pypirc", ".condarc", ".git-credentials", "pip.conf"),
    *(".aws", ".docker", ".kube", ".ssh"),
)
SHORTEST_SECRET = 8
ANY_MACHINE = [
    (r"(?<![\w.>~-])/(?:(?:home|Users|mnt/[a-z]/Users)/[^/\s:'\"]+|root(?![\w.-]))", "~"),
    (r"\b(GPU|MIG)-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b", r"\1-<uuid>"),
    (r"(?i)(serial number\s*:\s*)\d+", r"\1<serial>"),
]


def scrub(text: str) -> str:
    if "://" in text:
        text = hide_credentials(text)
    for pattern, replacement in _rules():
        text = pattern.sub(replacement, text)
    return text


def scrub_all(value: Any) -> Any:
    """Every text in a JSON value."""
    if isinstance(value, dict):
        return {key: scrub_all(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(scrub_all, value))
    return _scrub_once(value) if isinstance(value, str) else value


# Thousands of results repeat the same few probe names and paths.
_scrub_once = cache(scrub)


@cache
def _rules() -> list[tuple[re.Pattern[str], str]]:
    secrets = [v for name, v in os.environ.items() if SECRET_NAME.search(name)]
    rules = [
        (re.escape(secret), "<secret>") for secret in secrets if len(secret) >= SHORTEST_SECRET
    ]
    if len(home := str(Path.home())) > 1:
        rules.append((rf"(?<![\w.>~-]){re.escape(home)}(?![\w.-])", "~"))
    rules += ANY_MACHINE
    names = {socket.gethostname(): "<host>", socket.gethostname().partition(".")[0]: "<host>"}
    with contextlib.suppress(KeyError, OSError):
        names[getpass.getuser()] = "<user>"
    for name, replacement in names.items():
        if len(name) > 2 and name.lower() not in ORDINARY:
            rules.append((rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", replacement))
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


def hide_credentials(text: str) -> str:
    """Drops what a URL may carry: `user:password@`, a conda token, a signed query."""
    text = re.sub(r"(://)[^/\s]+@", r"\1", text)
    text = re.sub(r"(://[^/\s]+)/t/[^/\s]+", r"\1", text)
    return re.sub(r"(://[^\s?]+)\?[^\s)`'\"]+", r"\1", text)
