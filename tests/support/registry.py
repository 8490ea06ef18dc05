"""A real container registry on loopback, and small images to put in it."""

import contextlib
import io
import shutil
import socket
import subprocess
import tarfile
import time
import urllib.request

import bcrypt
import pytest

from cuda_matrix.engines.build import host_files

CONFIGURATION = """
version: 0.1
log: {{level: error, accesslog: {{disabled: true}}}}
storage: {{filesystem: {{rootdirectory: {folder}}}}}
http: {{addr: "{address}"}}
"""


def unused_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


@contextlib.contextmanager
def registry(folder, password=None):
    """With a password, only the user `tester` gets in."""
    program = shutil.which("docker-registry") or shutil.which("registry")
    if not program:
        pytest.skip("docker-registry is not installed")
    address = unused_address()
    text = CONFIGURATION.format(folder=folder, address=address)
    if password:
        hashed = bcrypt.hashpw(password.encode(), bcrypt.gensalt(4))
        (folder / "users").write_bytes(b"tester:" + hashed)
        text += f"auth: {{htpasswd: {{realm: test, path: {folder}/users}}}}"
    (folder / "registry.yml").write_text(text)
    with subprocess.Popen([program, "serve", folder / "registry.yml"]) as process:
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            for _ in range(100):
                with contextlib.suppress(OSError), direct.open(f"http://{address}/"):
                    break
                time.sleep(0.1)
            yield address
        finally:
            process.terminate()


def make_image(client, name, folders=None, changes=()):
    """The host-made base with `folders` added, each under its path in the image."""
    data = io.BytesIO(b"".join(host_files.base().stream()))
    with tarfile.open(fileobj=data, mode="a") as tar:
        for there, here in (folders or {}).items():
            tar.add(here, there)
    repository, tag = name.rsplit(":", 1)
    changes = ["LABEL cuda-matrix=test", *changes]
    client.api.import_image_from_data(data.getvalue(), repository, tag, changes=changes)
    return name


def publish(client, name):
    """Leaves the image in the registry alone, so that a cell has to pull it."""
    events = list(client.images.push(name, stream=True, decode=True))
    assert not [event for event in events if "error" in event]
    client.images.remove(name)
