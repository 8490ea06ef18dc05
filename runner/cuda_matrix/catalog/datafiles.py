"""Reads the data files."""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@cache
def read(name: str) -> Any:
    """`data/NAME.yaml`, with every scalar as text so that 2.10 is not 2.1."""
    text = (files("cuda_matrix.catalog") / "data" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def flag(entry: dict[str, Any], key: str) -> bool:
    return bool(entry.get(key) == "true")
