"""`matrix.lock`: each cell's lock, or the reason that it has none."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import yaml

from cuda_matrix.model.errors import UnavailableError
from cuda_matrix.model.lock import LAYERS, CondaPackage, Lock, Note, Wheel, host_platform
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import write_whole

FORMAT_VERSION = 1
HEADER = "# Written by `matrix run` and `matrix lock`. Commit it; do not edit it.\n"
REMEDY = "Restore it from version control, or write a new one with `matrix lock --upgrade`."


@dataclass(frozen=True)
class Entry:
    # What was asked for, in full. An entry answers for its cell only while this is unchanged.
    request: dict[str, Any]
    answer: Lock | UnavailableError


def read(path: Path) -> dict[str, Entry]:
    """The entries by cell id; none if there is no file."""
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
        return {str(name): _entry(entry) for name, entry in content["cells"].items()}
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}.") from error
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"{path}:{mark.line + 1}" if mark else str(path)
        raise UsageError(f"{where}: this lock is damaged. {REMEDY}") from error


def write(path: Path, entries: dict[str, Entry]) -> None:
    # One package a line keeps a diff readable, and JSON is YAML.
    lines = [f"version: {FORMAT_VERSION}", f"platform: {host_platform()}", "cells:"]
    for name, entry in sorted(entries.items()):
        lines += [f"  {json.dumps(name)}:", f"    request: {json.dumps(entry.request)}"]
        fields: dict[str, Any]
        if isinstance(entry.answer, Lock):
            fields = asdict(entry.answer)
        else:
            fields = {"unavailable": entry.answer.reason, "advice": entry.answer.advice}
        for key, value in fields.items():
            if isinstance(value, tuple) and value:
                lines += [f"    {key}:", *(f"      - {json.dumps(item)}" for item in value)]
            else:
                lines.append(f"    {key}: {json.dumps(value)}")
    if not entries:
        lines[-1] += " {}"
    # Shows a file that was cut short and is still valid YAML.
    lines.append("complete: true")
    write_whole(path, HEADER + "\n".join(lines) + "\n")


def _entry(fields: dict[str, Any]) -> Entry:
    request = dict(fields.pop("request"))
    if "unavailable" in fields:
        return Entry(request, UnavailableError(fields["unavailable"], fields["advice"]))
    fields["notes"] = tuple(Note(**note) for note in fields["notes"])
    fields["conda"] = tuple(CondaPackage(**package) for package in fields["conda"])
    fields["wheels"] = tuple(Wheel(**wheel) for wheel in fields["wheels"])
    lock = Lock(**fields)
    # These go into a requirements file and a command line.
    words = [lock.cuda, lock.python, lock.torch_index or "none"]
    for package in lock.packages:
        words += [package.name, package.version, package.sha256 or "none"]
        if package.layer not in LAYERS:
            raise ValueError(package.layer)
    if not all(re.fullmatch(r"\w[\w.+!-]*", word) for word in words):
        raise ValueError(words)
    if not {package.channel for package in lock.conda} <= set(request["channels"]):
        raise ValueError(request)
    return Entry(request, lock)
