"""Installs a lock as layers. Each is made once, however many cells share it."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cuda_matrix.install import disk, scripts
from cuda_matrix.install.seals import sealed_entry
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import CONTAINER_PREFIX, Layer
from cuda_matrix.model.errors import tool_error
from cuda_matrix.model.lock import LAYERS, CondaPackage, Lock, Wheel, identity
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import processes, versions, workers
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.progress import Progress, Task
from cuda_matrix.support.workers import Once

# Part of every layer's key. Raise it when the same packages would give other files.
LAYOUT = 1


@dataclass(frozen=True)
class Part:
    """The packages of one layer."""

    name: str
    conda: list[CondaPackage]
    wheels: list[Wheel]
    key: str
    download: int


def downloads(lock: Lock) -> dict[str, int]:
    """The bytes of each layer by its key, bottom first."""
    return {part.key: part.download for part in _parts(lock)}


def _parts(lock: Lock) -> Iterator[Part]:
    for name in LAYERS:
        conda = [package for package in lock.conda if package.layer == name]
        wheels = [wheel for wheel in lock.wheels if wheel.layer == name]
        if packages := [package for package in lock.packages if package.layer == name]:
            abi = versions.minor(lock.python) if wheels else None
            key = digest(LAYOUT, abi, list(map(identity, packages)))
            yield Part(name, conda, wheels, key, sum(package.size or 0 for package in packages))


@dataclass(frozen=True)
class Installer:
    sources: Sources
    cache: Cache
    progress: Progress
    # Many cells share a layer, and one look at it serves them all.
    _whole: Once[Path] = field(default_factory=Once)

    def layers(self, lock: Lock, framework: str) -> list[Layer]:
        titles = {
            "python": f"Python {lock.python}",
            "compiler": "a C compiler",
            "cuda": f"CUDA {lock.cuda}",
            "headers": f"the headers of CUDA {lock.cuda}",
            "cuda-extra": f"more of CUDA {lock.cuda}",
            "cudnn": f"cuDNN {lock.cudnn}",
            "framework": f"{framework} {lock.version}" if lock.version else "NumPy",
            "packages": "your packages",
        }
        first, *rest = _parts(lock)
        base = self._layer(titles[first.name], lock, first, None)
        python = base.path / "bin/python"
        return [base, *workers.each(lambda p: self._layer(titles[p.name], lock, p, python), rest)]

    def _layer(self, title: str, lock: Lock, part: Part, python: Path | None) -> Layer:
        def fill(draft: Path) -> None:
            disk.require(draft, part.download, title)
            with self.progress.task(
                "fetch", f"Fetching {title}", part.download or None, "MB"
            ) as task:
                if part.conda:
                    self.sources.conda.install(part.conda, draft, CONTAINER_PREFIX, task.advance)
                    # It records URLs, which may hold credentials.
                    shutil.rmtree(draft / "conda-meta")
                if part.wheels and python:
                    self._install_wheels(part.wheels, python, draft, lock, task)
                # The libraries beside them would stand in for the base's.
                for library in list(draft.rglob("lib*.*")) if part.name == "headers" else ():
                    if library.is_file() and library.parent.name == "lib":
                        library.unlink()
                task.status("compiling bytecode")
                _finish(draft, python or draft / "bin/python", lock.python)

        def whole() -> Path:
            return sealed_entry(self.cache, "layers", part.key, fill, is_source=True)

        return Layer(title, self._whole.get(part.key, whole))

    def _install_wheels(
        self, wheels: Sequence[Wheel], python: Path, draft: Path, lock: Lock, task: Task
    ) -> None:
        sizes = {wheel.name: wheel.size or 0 for wheel in wheels}
        self.sources.uv.install(
            wheels, python, draft, lock.torch_index, lambda name: task.advance(sizes.pop(name, 0))
        )
        task.advance(sum(sizes.values()))


def _finish(layer: Path, python: Path, version: str) -> None:
    """Removes every trace of where and when the layer was made, and compiles its bytecode."""
    (layer / ".lock").unlink(missing_ok=True)
    for script in layer.glob("bin/*"):
        if not script.is_symlink():
            scripts.relocate(script, script)
    library = f"lib/python{versions.minor(version)}"
    for record in layer.glob(f"{library}/site-packages/*.dist-info/RECORD"):
        text = re.sub(r"(?m)^((?:\.\./)+bin/[^,]*),.*$", r"\1,,", record.read_text("utf-8"))
        record.unlink()
        record.write_text(text, "utf-8")
    # Bytecode that is checked by time stamp would be stale in an image; 3.6 has no other kind.
    if (layer / library).is_dir() and version in versions.Span("3.7"):
        _compile(layer, library, python)


def _compile(layer: Path, library: str, python: Path) -> None:
    command = [str(python), "-B", "-m", "compileall", "-qq", "-f", "-j0"]
    command += ["--invalidation-mode=unchecked-hash", "-x", r"/(tests?|idle_test)/"]
    command += ["-d", f"{CONTAINER_PREFIX}/{library}", library]
    variables = {"PYTHONHASHSEED": "0", "PATH": os.defpath, "PYTHONNOUSERSITE": "1"}
    done = processes.run(command, variables, layer)
    # Status 1 only says that some file is not valid for this Python, as templates often are not.
    if done.returncode not in (0, 1):
        advice = "The cell's Python must run on this machine: it needs glibc 2.28 or newer."
        raise tool_error(Cause.UNKNOWN, "Compiling bytecode failed", done.stderr, advice)
