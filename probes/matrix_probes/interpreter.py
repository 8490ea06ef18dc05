"""Describes the Python that runs it, without importing any framework."""

import csv
import importlib.util
import os
import platform
import re
import site
import sys
from typing import Dict, List

from matrix_probes.protocol import Json


def distributions() -> Dict[str, Json]:
    """The version and the metadata folder of each, by name."""
    installed: Dict[str, Json] = {}
    for folder in filter(os.path.isdir, sys.path[1:]):
        for entry in sorted(os.listdir(folder)):
            match = re.match(r"(.+?)-(\d[^-]*)(-py[\d.]+)?\.(dist|egg)-info$", entry)
            if match:
                name = re.sub(r"[-_.]+", "-", match.group(1)).lower()
                found = {"version": match.group(2), "path": os.path.join(folder, entry)}
                installed.setdefault(name, found)
    return installed


def files(folder: str) -> List[str]:
    """What a distribution says that it installed, relative to the folder above its metadata."""
    try:
        with open(os.path.join(folder, "RECORD"), errors="replace", newline="") as record:
            return [row[0] for row in csv.reader(record) if row]
    except OSError:
        return []


def describe() -> Json:
    return {
        "executable": sys.executable,
        "version": platform.python_version(),
        "prefix": sys.prefix,
        "base_prefix": getattr(sys, "real_prefix", sys.base_prefix),
        # The first entry is the folder of the probes.
        "path": [entry for entry in sys.path[1:] if os.path.exists(entry)],
        "distributions": distributions(),
        "user_base": site.getuserbase(),
        "has_numpy": importlib.util.find_spec("numpy") is not None,
    }
