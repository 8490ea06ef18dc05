"""The features that a cell is probed for. `data/features.yaml` explains the fields."""

from functools import cache

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.datafiles import Entry


class Feature(Entry, frozen=True):
    name: str
    libraries: tuple[str, ...] = ()
    advice: str | None = None


@cache
def known() -> dict[str, Feature]:
    return datafiles.by_key(datafiles.read("features")["features"], Feature)


def cache_variables() -> list[str]:
    return list(datafiles.read("features")["caches"])


def compiler() -> str:
    return str(datafiles.read("features")["compiler"])
