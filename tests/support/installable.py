"""An index on loopback whose stand-ins can be installed and run, with no network.

Its Python is a copy of this one, its NumPy leads to this one's, its JAX is the one in
`environment.py`, and its CUDA is the test double with the headers of GPU code added.
"""

import hashlib
import io
import json
import platform
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy

from cuda_matrix.model.lock import host_platform
from tests.support.binaries import fatbin, library
from tests.support.environment import JAX
from tests.support.index import Server

TO_HOPPER = "sm_50 sm_60 sm_70 sm_80 sm_90"
TO_BLACKWELL = f"{TO_HOPPER} sm_100 sm_120"


class Installable(Server):
    def __init__(self, doubles, folder):
        super().__init__()
        self.doubles, self.folder = doubles, folder
        self._add_python()
        ours = Path(numpy.__file__).parents[1]
        (folder / "numpy").mkdir()
        for name in ("numpy", "numpy.libs"):
            (folder / "numpy" / name).symlink_to(ours / name)
        self.add("numpy", "2.2.0", files={"numpy.pth": f"{folder / 'numpy'}\n"})

    def add_cuda(self, release, targets, fault="none"):
        major, minor, _ = map(int, release.split("."))
        double = self.doubles(fault, cuda=major * 1000 + minor * 10)
        requires = []
        for extra, name in (("cudart", "cuda-runtime"), ("cublas", "cublas")):
            files = self._files(double / f"cuda/lib{extra}.so.{major}", targets)
            self.add(f"nvidia-{name}-cu{major}", f"{release}.7", files=files)
            pin = f"nvidia-{name}-cu{major}=={release}.7"
            requires += [f"{pin}; extra == '{extra}'", f"{pin}; extra == 'all'"]
        self.add("cuda-toolkit", release, requires)

    def add_cudnn(self, targets):
        files = self._files(self.doubles() / "cuda/libcudnn.so.9", targets)
        self.add("nvidia-cudnn-cu12", "9.1.0.70", files=files)

    def add_jax(self, version, cuda, targets, behaviour="works"):
        plugin = library(self.doubles.compiler, self.folder / "plugin.so", fatbin(targets))
        files = {"jax_plugins/xla_cuda_plugin.so": plugin.read_bytes()}
        requires = [f"nvidia-{name}-cu12=={cuda}.7" for name in ("cuda-runtime", "cublas")]
        requires.append("nvidia-cudnn-cu12==9.1.0.70")
        self.add("jax-cuda12-plugin", version, requires, files=files)
        source = JAX.format(behaviour=behaviour).replace("0.7.1", version)
        requires = [f"jax-cuda12-plugin=={version}; extra == 'cuda12'"]
        self.add("jax", version, requires, files={"jax/__init__.py": source})

    def add_package(self, name, version, targets, requires=()):
        """One with GPU code of its own."""
        code = library(self.doubles.compiler, self.folder / "package.so", fatbin(targets))
        self.add(name, version, requires, files={f"{name}/_C.so": code.read_bytes()})

    def answer(self, path, accept):
        if path == f"/conda-forge/{host_platform()}/repodata.json":
            return "application/json", json.dumps({"packages": self._python})
        return super().answer(path, accept)

    def _files(self, path, targets):
        return {f"nvidia/all/lib/{path.name}": with_code(path, targets, self.folder / "library")}

    def _add_python(self):
        real, version = Path(sys.executable).resolve(), platform.python_version()
        tag = f"0_cp3{sys.version_info.minor}"
        index = {"name": "python", "version": version, "build": tag, "build_number": 0}
        index |= {"depends": [], "subdir": host_platform()}
        files = {
            "info/index.json": json.dumps(index),
            "info/files": "pyvenv.cfg\nbin/python\n",
            "pyvenv.cfg": f"home = {real.parent}\n",
            "bin/python": real.read_bytes(),
        }
        data = io.BytesIO()
        with tarfile.open(fileobj=data, mode="w:bz2", compresslevel=1) as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                content = content.encode() if isinstance(content, str) else content
                member.size, member.mode = len(content), 0o755
                archive.addfile(member, io.BytesIO(content))
        file, package = f"python-{version}-{tag}.tar.bz2", data.getvalue()
        self.conda["conda-forge"] = {}
        self.files[f"/conda-forge/{host_platform()}/{file}"] = package
        checksum = hashlib.sha256(package).hexdigest()
        self._python = {file: index | {"size": len(package), "sha256": checksum}}


def with_code(source, targets, target):
    """Copies a library to `target` with a fat binary added, and returns its bytes."""
    code = target.with_name("code")
    code.write_bytes(fatbin(targets))
    subprocess.run(["objcopy", f"--add-section=.nv_fatbin={code}", source, target], check=True)
    code.unlink()
    return target.read_bytes()
