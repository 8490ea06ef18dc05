"""Names a cell's observations by everything that can change them, and by nothing else."""

import hashlib
import os
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from cuda_matrix.engines.common import INHERITED
from cuda_matrix.install import bases, existing, folders
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Engine
from cuda_matrix.model.environment import Label
from cuda_matrix.model.host import Placement
from cuda_matrix.model.lock import Lock
from cuda_matrix.run.result_cache import stamps
from cuda_matrix.support import assets
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.workers import Once


@dataclass(frozen=True)
class Keys:
    config: Config
    engine: Engine
    cache: Cache
    # Several cells often name one environment, which can have 100,000 files.
    _stamps: Once[str] = field(default_factory=Once)

    def afresh(self) -> "Keys":
        """Keys that look at the files again."""
        return replace(self, _stamps=Once())

    def of_files(self, cell: Cell, lock: Lock | None) -> str | None:
        """With no download and no container. None if there are too many to look at."""
        if cell.image:
            return digest(cell.requested())
        if lock:
            taken = folders.take(cell, self.cache)
            return digest(cell.framework, asdict(replace(lock, notes=())), taken)
        environment = existing.assemble(cell, self.cache)
        try:
            place = digest(environment.host_files, environment.kept)
            stamp = self._stamps.get(place, lambda: stamps.of_environment(environment))
            return digest(environment, stamp)
        except stamps.TooManyFiles:
            return None

    def of_setting(self, cell: Cell, lock: Lock | None) -> str:
        """All that is around the files. It changes when the engine pulls the cell's base."""
        images = bases.candidates(cell, Label.of(cell.framework, lock)) if lock else ()
        engine, config = self.engine, self.config
        return digest(
            (engine.name, engine.stamp(cell, (cell.image,) if cell.image else images)),
            # By name too: a base that the engine does not have yet is not the same as none.
            (images, config.template),
            (
                stamps.of_system(),
                [os.environ.get(name) for name in INHERITED],
                self._stamps.get("tool", of_tool),
            ),
            (config.timeout, config.jit_timeout, config.shapes),
        )


def of_observation(files: str, setting: str, target: Placement, image: str | None = None) -> str:
    """`image` is the digest of what the user's template built, if there is one."""
    host = target.host
    gpus = [(gpu.name, gpu.capability, gpu.uuid) for gpu in target.gpus]
    driver = host.driver, host.cuda, host.fault, stamps.of_files(host.driver_files().values())
    return digest(files, setting, image, gpus, driver, host.selector)


def of_tool() -> str:
    """Every file that this tool is made of, so that none can be moved or added unnoticed."""
    files = [
        (f"{root.name}/{path.relative_to(root)}", hashlib.sha256(path.read_bytes()).hexdigest())
        for root in (assets.PACKAGE, assets.PROBES, assets.IMAGES)
        for path in _files_in(root)
    ]
    return digest(files)


def _files_in(root: Path) -> list[Path]:
    found = sorted(p for p in root.rglob("*") if p.is_file() and p.parent.name != "__pycache__")
    if not found:
        raise FileNotFoundError(f"{root} is part of cuda-matrix, and holds no files")
    return found
