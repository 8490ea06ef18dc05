import io
import os
import tarfile

import pytest

from cuda_matrix.engines.build import host_files
from cuda_matrix.engines.build.archive import Archive, tree
from cuda_matrix.model.environment import HostFiles
from cuda_matrix.support.cache import Cache


def make(folder, mode):
    (folder / "lib").mkdir(parents=True)
    (folder / "lib" / ("long" * 40)).write_bytes(bytes(range(256)) * 20_000)
    (folder / "lib/link").symlink_to("long" * 40)
    (folder / "run").write_text("x")
    (folder / "run").chmod(mode)
    return Archive(tree(folder, "/matrix/env"))


def test_the_same_files_give_the_same_bytes_whenever_and_however_they_were_made(tmp_path):
    one, other = make(tmp_path / "one", 0o700), make(tmp_path / "other", 0o775)
    os.utime(tmp_path / "other/run", (1, 1))
    assert b"".join(one.stream()) == b"".join(other.stream())


def test_the_stream_is_a_tar_of_the_announced_size_that_anyone_can_read(tmp_path):
    archive = make(tmp_path, 0o700)
    data = b"".join(archive.stream())
    assert len(data) == archive.size()
    with tarfile.open(fileobj=io.BytesIO(data)) as tar:
        assert tar.getnames()[:2] == ["matrix", "matrix/env"]
        assert tar.getmember("matrix/env/run").mode == 0o755
        assert tar.extractfile("matrix/env/lib/link").read() == bytes(range(256)) * 20_000


def test_a_cache_entry_that_was_not_finished_is_never_trusted(tmp_path):
    def interrupted(draft):
        (draft / "half").touch()
        raise KeyboardInterrupt

    cache = Cache(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        cache.entry("layers", "key", interrupted)
    entry = cache.entry("layers", "key", lambda draft: (draft / "whole").touch())
    assert os.listdir(entry) == ["whole"]
    assert cache.entry("layers", "key", interrupted) == entry


def test_a_copy_of_an_environment_leaves_out_what_its_python_cannot_import(tmp_path):
    wanted = ["conda/lib/python3/os.py", "venv/lib/site-packages/gym/envs/a.py"]
    others = ["conda/lib/python3/site-packages/b.py", "conda/envs/other/c", "conda/pkgs/d"]
    for name in [*wanted, *others, "conda/conda-meta/history"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    paths = ("venv", "conda", "conda/lib/python3", "venv/lib/site-packages")
    files = HostFiles(tmp_path / "venv", tuple(tmp_path / path for path in paths), ())
    copied = [
        m.name for m in host_files.copy_of(files).members if m.source and str(tmp_path) in m.name
    ]
    assert copied == [str(tmp_path / name) for name in wanted]
