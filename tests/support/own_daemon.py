"""A Docker daemon of the test's own, which it may fill, stop or kill. It needs root."""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import docker
import pytest


class OwnDaemon:
    def __init__(self, folder, options=()):
        self.folder, self.options, self.process = folder, options, None
        # Programs put here before it starts are on its PATH.
        self.programs = folder / "bin"
        self.programs.mkdir()
        self.host = f"unix://{folder}/docker.sock"

    def start(self):
        folder = self.folder
        (folder / "daemon.json").write_text("{}")
        (folder / "containerd.toml").write_text(CONTAINERD.format(folder=folder))
        (folder / "docker.pid").unlink(missing_ok=True)
        command = [
            *("dockerd", f"--host={self.host}", f"--config-file={folder}/daemon.json"),
            *(f"--data-root={folder}/data", f"--exec-root={folder}/exec"),
            *(f"--pidfile={folder}/docker.pid", f"--containerd={folder}/containerd.sock"),
            *("--iptables=false", "--ip-forward=false", "--ip-masq=false"),
            *self.options,
        ]
        if not hasattr(self, "containerd"):
            self.containerd = self._spawn(["containerd", f"--config={folder}/containerd.toml"])
            self._until(lambda: (folder / "containerd.sock").exists(), self.containerd)
        self.process = self._spawn(command)
        self._until(self._answers, self.process)

    def kill(self):
        """As a crash does: its containers run on."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        if self.process.poll() is not None:
            self.start()
        for container in self.client.containers.list(all=True, ignore_removed=True):
            with contextlib.suppress(docker.errors.APIError):
                container.remove(force=True)
        for process in (self.process, self.containerd):
            process.send_signal(signal.SIGTERM)
            process.wait(timeout=60)

    @property
    def client(self):
        return docker.DockerClient(self.host, timeout=600)

    def _spawn(self, command):
        with (self.folder / "log").open("a") as log:
            variables = os.environ | {"PATH": f"{self.programs}:{os.environ['PATH']}"}
            return subprocess.Popen(
                command, env=variables, stdout=log, stderr=log, start_new_session=True
            )

    def _answers(self):
        with contextlib.suppress(docker.errors.DockerException):
            return self.client.ping()

    def _until(self, is_ready, process):
        while not is_ready():
            assert process.poll() is None, (self.folder / "log").read_text()[-2000:]
            time.sleep(0.1)


CONTAINERD = """
version = 2
root = "{folder}/containerd"
state = "{folder}/state"
disabled_plugins = ["io.containerd.grpc.v1.cri", "io.containerd.internal.v1.opt"]
[grpc]
address = "{folder}/containerd.sock"
"""


@contextlib.contextmanager
def own_bridge():
    """With `--bridge=none`, a daemon would delete docker0, which is the machine's own daemon's."""
    number, before = secrets.randbelow(1 << 13), interfaces()
    name, address = f"matrix{number}", f"198.18.{number >> 5}.{number % 32 * 8 + 1}/29"
    subprocess.run(["ip", "link", "add", name, "type", "bridge"], check=True)
    try:
        subprocess.run(["ip", "address", "add", address, "dev", name], check=True)
        yield name
    finally:
        subprocess.run(["ip", "link", "delete", name], check=True)
    assert ("docker0" in interfaces()) == ("docker0" in before)


def interfaces():
    return [name for _, name in socket.if_nameindex()]


@contextlib.contextmanager
def own_daemon(*options, room=None, programs=()):
    """`room` is the size of a disk of its own for its images, such as `100m`."""
    if os.getuid() or not all(map(shutil.which, ("dockerd", "containerd", "ip"))):
        pytest.skip("a daemon of our own needs root, dockerd, containerd and iproute2")
    with own_bridge() as bridge:
        yield from _serving([*options, f"--bridge={bridge}"], room, programs)


def _serving(options, room, programs):
    # Not under pytest's folder, whose paths are too long for a socket.
    folder = Path(tempfile.mkdtemp(prefix="daemon-"))
    # A remapped root must be able to pass through.
    folder.chmod(0o711)
    if room:
        (folder / "data").mkdir()
        subprocess.run(
            ["mount", "-t", "tmpfs", f"-osize={room}", "none", folder / "data"], check=True
        )
    daemon = OwnDaemon(folder, options)
    for program in programs:
        shutil.copy(program, daemon.programs)
    try:
        daemon.start()
        yield daemon
    finally:
        daemon.stop()
        mounts = [line.split()[1] for line in Path("/proc/mounts").read_text().splitlines()]
        for mount in sorted((m for m in mounts if m.startswith(f"{folder}/")), reverse=True):
            subprocess.run(["umount", "--lazy", mount], check=False)
        shutil.rmtree(folder, ignore_errors=True)
