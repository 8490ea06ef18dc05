"""The user's pip and conda settings, which uv and py-rattler do not read by themselves."""

import configparser
import contextlib
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from cuda_matrix.support import secrets
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.secrets import hide_credentials

UV_INDEX_VARIABLES = ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_CONFIG_FILE")


def uv_variables(ranked: bool) -> dict[str, str]:
    """pip's indexes and certificates as uv takes them, unless uv has settings of its own.

    `ranked` says that `indexes:` names some, which must stay ahead of these.
    """
    pip = _pip_settings()
    secrets.learn_urls(" ".join(pip.values()))
    variables = {}
    certificates = pip.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE")
    if certificates and "SSL_CERT_FILE" not in os.environ:
        variables["SSL_CERT_FILE"] = certificates
    if not _uv_names_an_index():
        for setting, variable in (
            ("index-url", "UV_DEFAULT_INDEX"),
            ("extra-index-url", "UV_EXTRA_INDEX_URL"),
            ("trusted-host", "UV_INSECURE_HOST"),
        ):
            if pip.get(setting) and variable not in os.environ:
                variables[variable] = " ".join(pip[setting].split())
    if "UV_EXTRA_INDEX_URL" in variables and "UV_INDEX_STRATEGY" not in os.environ:
        # pip takes the best release of all its indexes, and uv stops at the first that has any.
        variables["UV_INDEX_STRATEGY"] = "unsafe-first-match" if ranked else "unsafe-best-match"
    return variables


def identity(indexes: Iterable[str], channels: Iterable[str]) -> str:
    """Changes when any place that is asked for packages does."""
    ours = {**os.environ, **uv_variables(ranked=False)}
    inherited = sorted(v for k, v in ours.items() if re.fullmatch(r"UV_.*(INDEX(_URL)?|LINKS)", k))
    return digest([*map(hide_credentials, [*indexes, *map(channel_url, channels), *inherited])])


def channel_url(channel: str) -> str:
    """Where conda's `custom_channels` or `channel_alias` puts a channel, else the name itself."""
    settings = _conda_settings()
    custom = settings.get("custom_channels")
    server = (
        (custom.get(channel) if isinstance(custom, dict) else None)
        or os.environ.get("CONDA_CHANNEL_ALIAS")
        or settings.get("channel_alias")
    )
    secrets.learn_urls(str(server))
    return f"{str(server).rstrip('/')}/{channel}" if server and "://" not in channel else channel


def channel_names(channels: Sequence[str]) -> list[str]:
    """Names for the lock. A URL goes by its last part, so that a mirror can stand in for it."""
    names: list[str] = []
    for channel in channels:
        name = channel
        if "://" in channel:
            name = urlsplit(hide_credentials(channel)).path.replace(secrets.MARK, "")
            name = name.strip("/").rpartition("/")[2]
        names.append(name if name and name not in names else f"{name}{len(names) + 1}")
    return names


def _config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _pip_settings() -> dict[str, str]:
    files = ["/etc/pip.conf", Path.home() / ".pip/pip.conf", _config_home() / "pip/pip.conf"]
    parser = configparser.RawConfigParser(strict=False)
    # A broken file is pip's to complain about.
    with contextlib.suppress(configparser.Error, UnicodeDecodeError):
        parser.read([*map(str, files), os.environ.get("PIP_CONFIG_FILE", "")])
    sections = (parser[name] for name in ("global", "install") if parser.has_section(name))
    pairs = [pair for section in sections for pair in section.items()]
    pairs += [(name[4:], value) for name, value in os.environ.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value for name, value in pairs}


def _uv_names_an_index() -> bool:
    files = (Path("/etc/uv/uv.toml"), _config_home() / "uv/uv.toml")
    return any(name in os.environ for name in UV_INDEX_VARIABLES) or any(
        b"index" in path.read_bytes() for path in files if path.is_file()
    )


def _conda_settings() -> dict[str, Any]:
    files = [
        Path("/etc/conda/.condarc"),
        _config_home() / "conda/.condarc",
        Path.home() / ".condarc",
    ]
    settings: dict[str, Any] = {}
    for path in [*files, Path(os.environ.get("CONDARC", ""))]:
        with contextlib.suppress(OSError, TypeError, ValueError, yaml.YAMLError):
            settings.update(yaml.safe_load(path.read_bytes()))
    return settings
