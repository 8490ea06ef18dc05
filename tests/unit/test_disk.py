from types import SimpleNamespace

import pytest

from cuda_matrix.install import disk
from cuda_matrix.install.disk import chain
from cuda_matrix.model.engine import Copies
from cuda_matrix.support.cache import Cache

GB = 10**9
# Two CUDA releases under two frameworks: 5 GB of downloads, and 7 GB of them in images.
GRID = [{"python": GB, cuda: GB, framework: GB} for cuda in "ab" for framework in "xy"]


@pytest.mark.parametrize(
    ("images", "held", "cached", "need"),
    [
        (None, [], [], "10.0 GB"),
        (None, [], ["python", "a"], "6.0 GB"),
        ("kept", [], [], "24.0 GB"),
        ("kept", [["python"], ["python", "a"]], [], "20.0 GB"),
        ("dropped", [], [], "16.0 GB"),
    ],
)
def test_the_estimate_counts_what_is_shared_once(tmp_path, monkeypatch, images, held, cached, need):
    for key in cached:
        Cache(tmp_path).folder("layers", key)
    copies = images and Copies(
        tmp_path / "docker", frozenset(map(chain, held)), images == "dropped"
    )
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda _: SimpleNamespace(free=GB))
    warning = disk.shortage(GRID, Cache(tmp_path), copies)
    assert f"needs about {need}" in warning
    assert ("--link" in warning, "--drop-images" in warning) == (bool(images), images == "kept")
    monkeypatch.setattr(disk.shutil, "disk_usage", lambda _: SimpleNamespace(free=25 * GB))
    assert disk.shortage(GRID, Cache(tmp_path), copies) is None
