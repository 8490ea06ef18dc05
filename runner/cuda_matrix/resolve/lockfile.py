"""`matrix.lock`: each cell's lock, or the reason that it has none."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import yaml

from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import Lock, Token, host_platform
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import taking_turns, write_whole

FORMAT_VERSION = 1
HEADER = "# Written by `matrix run` and `matrix lock`. Commit it; do not edit it.\n"
DAMAGED = (yaml.YAMLError, msgspec.ValidationError, AttributeError, KeyError, TypeError, ValueError)
REMEDY = "Restore it from version control, or write a new one with `matrix lock --upgrade`."


@dataclass(frozen=True)
class LockEntry:
    # What was asked for, in full. An entry answers for its cell only while this is unchanged.
    request: dict[str, Any]
    answer: Lock | UnavailableError
    # A digest of the indexes and channels that were asked. Only a refusal's is kept.
    asked: str | None = None


@dataclass(frozen=True)
class LockFile:
    # By cell id.
    entries: dict[str, LockEntry] = field(default_factory=dict)
    # As `Config.ranges`.
    ranges: dict[str, tuple[str, ...]] = field(default_factory=dict)


def read(path: Path) -> LockFile:
    """An empty one if there is no file."""
    try:
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        content = yaml.load(path.read_bytes(), Loader=loader)
        if content["version"] != FORMAT_VERSION:
            raise UsageError(
                f"{path} has format version {content['version']}, and this release reads "
                f"{FORMAT_VERSION}. Upgrade cuda-matrix."
            )
        if content["platform"] != host_platform():
            raise UsageError(
                f"{path} is for {content['platform']}, and this machine is {host_platform()}. "
                "Keep a configuration for each platform, or run `matrix lock --upgrade`."
            )
        if not content.get("complete"):
            raise UsageError(f"{path}: this lock was cut short. {REMEDY}")
        return LockFile(
            {str(name): _entry(entry) for name, entry in content["cells"].items()},
            msgspec.convert(content.get("ranges", {}), dict[str, tuple[Token, ...]]),
        )
    except FileNotFoundError:
        return LockFile()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}.") from error
    except DAMAGED as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}:{mark.line + 1}" if mark else str(path)
        raise UsageError(f"{where}: this lock is damaged. {REMEDY}") from error


def write(path: Path, content: LockFile) -> None:
    # One package a line keeps a diff readable, and JSON is YAML.
    lines = [f"version: {FORMAT_VERSION}", f"platform: {host_platform()}"]
    entries, ranges = content.entries, sorted(content.ranges.items())
    lines += ["ranges:"] * bool(ranges) + [f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in ranges]
    lines.append("cells:")
    for name, entry in sorted(entries.items()):
        lines += [f"  {json.dumps(name)}:", f"    request: {json.dumps(entry.request)}"]
        fields: dict[str, Any]
        if isinstance(entry.answer, Lock):
            fields = msgspec.to_builtins(entry.answer)
        else:
            fields = {"unavailable": entry.answer.reason, "advice": entry.answer.advice}
            fields |= {"asked": entry.asked} if entry.asked else {}
        for key, value in fields.items():
            if isinstance(value, list | tuple) and value:
                lines += [f"    {key}:", *(f"      - {json.dumps(item)}" for item in value)]
            else:
                lines.append(f"    {key}: {json.dumps(value)}")
    if not entries:
        lines[-1] += " {}"
    # Shows a file that was cut short and is still valid YAML.
    lines.append("complete: true")
    write_whole(path, HEADER + "\n".join(lines) + "\n")


def add(path: Path, more: LockFile) -> None:
    """To the file as it is now, since another run may have added to it meanwhile."""
    with taking_turns(path.parent):
        now = read(path)
        write(path, LockFile(now.entries | more.entries, now.ranges | more.ranges))


def _entry(fields: dict[str, Any]) -> LockEntry:
    request = dict(fields.pop("request"))
    if "unavailable" in fields:
        refusal = UnavailableError(fields["unavailable"], fields["advice"])
        return LockEntry(request, refusal, fields.get("asked"))
    lock = msgspec.convert(fields, Lock)
    if not {package.channel for package in lock.conda} <= set(request["channels"]):
        raise ValueError(request)
    return LockEntry(request, lock)
