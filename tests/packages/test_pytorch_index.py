"""PyTorch's own index, on loopback: as a mirror, and behind a proxy that answers in its name."""

import pytest

from tests.support.index import Server, stock
from tests.support.proxy import proxy

pytestmark = pytest.mark.packages


@pytest.mark.parametrize("way", ["mirror", "default"])
def test_a_build_from_it_is_locked_and_installed(online, tmp_path, way):
    # A real Python goes into the cache first, and is then offered by a channel of our own.
    online.write("matrix: {cuda: 9.2, python: 3.12}")
    assert online("build", "--engine", "local").code == 0
    with Server() as server, proxy(server, tmp_path) as through_proxy:
        stock(server)
        server.offer_locked_python(online.folder / "matrix.lock")
        del server.pages["/whl/cu118/torch/"]
        files = {"torch/__init__.py": "print('the cu118 build')"}
        runtime = ["nvidia-cuda-runtime-cu11==11.8.0.7"]
        server.add("torch", "2.6.0+cu118", runtime, "whl/cu118", python="cp312", files=files)
        online.write(f"""
            matrix: {{include: [{{name: cell, framework: torch==2.6, cuda: 11.8, python: 3.12}}]}}
            channels: [{server.url}/real]
            indexes: {{{f"pytorch: {server.url}/whl" if way == "mirror" else ""}}}
        """)
        online.variables |= {"UV_DEFAULT_INDEX": f"{server.url}/simple", **through_proxy}
        shell = online("shell", "cell", "--engine", "local", "--run", "python -c 'import torch'")
    assert shell.out == "the cu118 build\n"
    assert ("GET", "/whl/cu118/torch/") in server.requests
