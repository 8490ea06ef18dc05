"""The catalogue of what the binaries hold, against real files and a real index."""

import json

import pytest

from cuda_matrix.catalog import contents, packages
from cuda_matrix.catalog.contents import Catalogued
from cuda_matrix.install import unpacking
from cuda_matrix.model.config import Config
from cuda_matrix.model.lock import Wheel
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.resolve.uv import Destination
from cuda_matrix.support.cache import Cache
from cuda_matrix.system.binaries import distribution


def test_it_is_small_whole_and_names_no_place():
    assert sum(len(file.read_bytes()) for file in contents.FOLDER.iterdir()) < 5_000_000
    for name in contents.names():
        entries = contents.entries(name)
        assert all(isinstance(e, Catalogued) and e.contents.name == name for e in entries)
        assert not any("://" in repr(entry) for entry in entries)
    assert all(contents.names() & {*known.installed_as} for known in packages.known().values())
    assert not contents.names() & contents.without_gpu_code()


@pytest.mark.packages
@pytest.mark.parametrize(("name", "version"), [("torchvision", "0.17.2"), ("torchaudio", "2.8.0")])
def test_it_holds_what_inspect_finds(project, tmp_path, name, version):
    sources = Sources(Config(tmp_path, ()), Cache(tmp_path / "cache"))
    pin = sources.uv.newest(name, f"=={version}", python="3.10")
    wheel = Wheel(name, version, "packages", "default", pin.sha256, pin.size)
    target, held = Destination.bare(tmp_path / "files", None, ()), contents.find(name, pin.sha256)
    assert sources.uv.unpack(wheel, "3.10", target)
    files = project("inspect", str(target.prefix), "--json").json["files"]
    found = {x["path"].rpartition("/")[2]: (x["sass"], x["ptx"]) for x in files if x["sass"]}
    binaries = {x.file_name: distribution.binary(x, "") for x in held.libraries if x.units}
    assert found
    assert found == {file: (one.sass, one.ptx) for file, one in binaries.items()}
    assert unpacking.read(wheel, "3.10", target, sources).built_with == held.built_with


@pytest.mark.packages
@pytest.mark.parametrize(
    ("cell", "gpu", "prediction", "reason"),
    [
        ({"framework": "torch==2.6.0", "packages": ["torchvision"]}, "A100", "native", "Its main"),
        ({"framework": "tensorflow==2.16.1"}, "A100", "cannot-run", "does not look for"),
        ({"framework": "jax==0.4.25", "cuda": "12.2"}, "A100", "cannot-run", "and refuses"),
    ],
)
def test_a_catalogued_stack_downloads_nothing(online, cell, gpu, prediction, reason):
    online.write(json.dumps({"matrix": {"include": [{**cell, "python": "3.11"}]}}))
    done = online("predict", "--gpu", gpu, "--json")
    (result,) = done.json["cells"]
    assert result["prediction"] == prediction
    assert reason in result["reason"]
    assert "Reading" not in done.err
