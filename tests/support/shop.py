"""An index on loopback that can stall and break. Its cells have a real Python and NumPy, so they
run in containers, and the test double for CUDA."""

import os
import subprocess
import threading

from tests.support.command import Project
from tests.support.index import Server


class Shop(Server):
    def __init__(self, doubles, online):
        super().__init__()
        self.doubles, self.mishap, self.mishap_at = doubles, None, None
        self.reached, self.released = threading.Event(), threading.Event()
        online.write("matrix: {cuda: 9.2, python: 3.12}")
        (built,) = online("build", "--engine", "local", "--json").json["cells"]
        self.offer_locked_python(online.folder / "matrix.lock")
        site = online.folder / built["prefix"] / "lib/python3.12/site-packages"
        paths = [path for name in ("numpy", "numpy.libs") for path in (site / name).rglob("*")]
        wanted = (p for p in paths if p.is_file() and not {"tests", "__pycache__"} & set(p.parts))
        self.add("numpy", "2.2.0", files={str(p.relative_to(site)): p.read_bytes() for p in wanted})
        self._releases = iter(range(1, 1000))
        self._stocked = online.cache

    def new_cuda(self, fault="none", padding=1, index="simple"):
        """A release whose files no cache or daemon has seen. `padding` is in MB."""
        release, requires = f"12.4.{next(self._releases)}", []
        for extra, name in (("cudart", "cuda-runtime"), ("cublas", "cublas")):
            library = self.doubles(fault) / f"cuda/lib{extra}.so.12"
            files = {f"nvidia/all/lib/{library.name}": library.read_bytes()}
            files[f"nvidia/{name}.padding"] = os.urandom(padding * 500_000)
            self.add(f"nvidia-{name}-cu12", release, index=index, files=files)
            pin = f"nvidia-{name}-cu12=={release}"
            requires += [f"{pin}; extra == '{extra}'", f"{pin}; extra == 'all'"]
        self.add("cuda-toolkit", release, requires, index=index)
        return release

    def project(self, folder, cache=None):
        """Its cache is its own, and starts with Python and NumPy."""
        project = Project(folder / "project", cache or folder / "cache")
        self.serve(project)
        project.use_releases = lambda *releases, more="": project.write(
            f"matrix: {{cuda: [{', '.join(releases)}], python: 3.12}}\n"
            f"channels: [real]\ngpu: optional\n{more}"
        )
        project.cache.mkdir(exist_ok=True)
        command = ["cp", "-a" if cache else "-al", self._stocked / "layers", project.cache]
        subprocess.run(command, check=True)
        return project

    def stock_up(self, folder):
        """Makes the cache that every project starts from."""
        project = self.project(folder)
        project.use_releases(self.new_cuda())
        before = set((project.cache / "layers").iterdir())
        assert project("build", "--engine", "local").code == 0
        for layer in before:
            if layer.is_dir() and not (layer / "bin/python3.12").exists():
                subprocess.run(["rm", "-r", layer], check=True)
        self._stocked = project.cache

    def arrange(self, mishap, at):
        """`stall`, `break` or `tamper`, for the paths that contain `at`."""
        self.mishap, self.mishap_at = mishap, at
        self.reached.clear()
        self.released.clear()

    def repair(self):
        self.mishap = None
        self.released.set()

    def send(self, handler, body):
        mishap = self.mishap if self.mishap and self.mishap_at in handler.path else None
        if mishap == "tamper" and handler.path.endswith(".whl"):
            # Still a sound archive: only the time stamp of its first file differs.
            body = body[:10] + b"\1" + body[11:]
        if mishap in ("stall", "break"):
            handler.wfile.write(body[: len(body) // 2])
            self.reached.set()
            if mishap == "break":
                return
            self.released.wait()
            body = body[len(body) // 2 :]
        handler.wfile.write(body)
