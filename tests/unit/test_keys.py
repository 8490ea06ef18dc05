"""Every setting is either in the key of the observations, or is known to leave them as they are."""

from dataclasses import fields, replace
from pathlib import Path

import pytest

from cuda_matrix.engines.local import LocalEngine
from cuda_matrix.model.cell import Cell, Shape
from cuda_matrix.model.config import Config
from cuda_matrix.model.host import Gpu, Host, Placement
from cuda_matrix.model.lock import Lock
from cuda_matrix.resolve import lockfile
from cuda_matrix.run.result_cache import keys
from cuda_matrix.support.cache import Cache
from tests.support.command import ROOT

CHANGES = {
    Config: {"timeout": 1, "jit_timeout": 1, "shapes": (Shape(1, 2, 3),), "template": "FROM x"},
    Cell: {"framework": "jax", "base": "other:1", "image": "app:1"},
    Host: {"driver": "590.1", "cuda": "13.1", "fault": "no", "selector": (("a", "b"),)},
    Gpu: {"name": "B200", "capability": "10.0", "uuid": "GPU-2"},
}
# They count through the lock, the files that they name, or the engine's stamp.
INDIRECT = {
    Config: {"cells", "channels", "indexes", "template_folder", "kubernetes"},
    Cell: {"version", "cuda", "cudnn", "python", "packages", "env"},
    Host: {"gpus", "library"},
    Gpu: set(),
}
NO_EFFECT = {
    Config: {"path", "gpu_required", "expect", "registry", "warnings"},
    Cell: {"id", "checks", "included"},
    Host: set(),
    Gpu: {"index"},
}


@pytest.fixture
def key(tmp_path, monkeypatch):
    monkeypatch.setattr(lockfile, "host_platform", lambda: "linux-64")
    entries = lockfile.read(ROOT / "tests/recorded/format-1.lock").values()
    lock, cache = next(e.answer for e in entries if isinstance(e.answer, Lock)), Cache(tmp_path)

    def make(kind=None, **change):
        parts = Config(Path("matrix.yaml"), ()), Cell(), Host(), Gpu("H100", "9.0", "GPU-1", 0)
        config, cell, host, gpu = (replace(p, **change) if type(p) is kind else p for p in parts)
        made = keys.Keys(config, LocalEngine(config, host, cache), cache)
        files, setting = made.of_files(cell, lock), made.of_setting(cell, lock)
        return keys.of_observation(files, setting, Placement(host, gpu))

    return make


@pytest.mark.parametrize("kind", CHANGES)
def test_no_field_is_forgotten(kind, key):
    assert {f.name for f in fields(kind)} == {*CHANGES[kind], *INDIRECT[kind], *NO_EFFECT[kind]}
    assert key() == key()
    assert [name for name, v in CHANGES[kind].items() if key(kind, **{name: v}) == key()] == []
