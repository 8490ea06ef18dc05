"""Assembles a cell of any kind."""

from dataclasses import dataclass

from cuda_matrix.install import existing, image, packaged
from cuda_matrix.install.layers import Installer
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.engine import Engine
from cuda_matrix.model.environment import Environment, Layer
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.lock import Lock
from cuda_matrix.resolve.locking import Locker


@dataclass(frozen=True)
class Assembler:
    installer: Installer
    locker: Locker
    # Only an `image:` needs one.
    engine: Engine | None

    def assemble(self, cell: Cell, lock: Lock | None) -> Environment:
        if cell.image:
            if self.engine is None:
                reason = f"The files of {cell.image} can be seen only in a container."
                raise InfrastructureError("engine", reason, "Use `matrix run` on this cell.")
            return image.assemble(cell, self.engine, self._our_python)
        if lock is None:
            return existing.assemble(cell, self.installer.cache)
        return packaged.assemble(cell, lock, self.installer)

    def _our_python(self) -> list[Layer]:
        return self.installer.layers(self.locker.bare_python(self.installer.cache), "cublas")
