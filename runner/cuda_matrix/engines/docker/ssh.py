"""A daemon behind `ssh://`, as a socket on this machine.

As the Docker client does, it runs the user's own `ssh` for each connection, so their keys, agent
and jump hosts apply. The SDK's transport has no time limits, and cannot close a container's input.
"""

import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
from pathlib import Path
from urllib.parse import unquote, urlsplit

from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError

# There are many connections and no terminal, so nothing can be asked.
OPTIONS = ("-T", "-oBatchMode=yes", "-oConnectTimeout=10", "-oServerAliveInterval=15")


class Tunnel:
    def __init__(self, url: str) -> None:
        if not shutil.which("ssh"):
            raise InfrastructureError(
                Cause.ENGINE, f"{url} needs the ssh program.", "Install OpenSSH's client."
            )
        self._command = command(url)
        self._folder = tempfile.TemporaryDirectory(prefix="cuda-matrix-")
        folder = Path(self._folder.name)
        self._complaints = folder / "complaints"
        self._complaints.touch()
        self._listener = socket.create_server(str(folder / "socket"), family=socket.AF_UNIX)
        self.url = f"unix://{folder}/socket"
        threading.Thread(target=self._serve, daemon=True).start()

    def close(self) -> None:
        # Closing alone would not wake the thread that waits for a connection.
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._folder.cleanup()

    def complaint(self) -> str:
        """The last that ssh, or the far side, said."""
        return " ".join(self._complaints.read_text(errors="replace").splitlines()[-2:])

    def _serve(self) -> None:
        while True:
            try:
                connection, _ = self._listener.accept()
            except OSError:
                return
            with connection, self._complaints.open("a") as complaints:
                # In a session of its own, so that it survives Ctrl-C for the clearing up.
                process = subprocess.Popen(
                    self._command,
                    stdin=connection.fileno(),
                    stdout=connection.fileno(),
                    stderr=complaints,
                    start_new_session=True,
                )
            threading.Thread(target=process.wait, daemon=True).start()


def command(url: str) -> list[str]:
    """Raises ValueError if `url` is not ssh://[USER@]HOST[:PORT][/SOCKET]."""
    parts = urlsplit(url)
    if not parts.hostname or parts.password or parts.query:
        raise ValueError("it must be ssh://[USER@]HOST[:PORT][/SOCKET], with no password")
    user = ["-l", unquote(parts.username)] if parts.username else []
    port = ["-p", str(parts.port)] if parts.port else []
    place = [f"--host=unix://{parts.path}"] if parts.path.strip("/") else []
    remote = shlex.join(["docker", *place, "system", "dial-stdio"])
    return ["ssh", *OPTIONS, *user, *port, "--", parts.hostname, remote]
