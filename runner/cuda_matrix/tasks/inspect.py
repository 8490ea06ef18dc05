"""`matrix inspect`: the GPU code in a file or a folder, and what it needs."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cuda_matrix.analysis import gpu_code
from cuda_matrix.catalog import gpus
from cuda_matrix.model.enums import ExitCode
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import plain
from cuda_matrix.system.binaries import sonames, survey, unmet
from cuda_matrix.system.binaries.model import Binary, Unreadable
from cuda_matrix.system.binaries.unmet import Unmet


@dataclass(frozen=True)
class Listing:
    root: Path
    # Those with GPU code or a need of CUDA, out of `count`; a file named by itself always.
    binaries: list[Binary]
    count: int
    unreadable: dict[str, Unreadable]
    # None unless it is an environment.
    unmet: list[Unmet] | None
    # Of the GPU that was asked about.
    capability: str | None

    @classmethod
    def of(cls, path: Path, gpu: str | None) -> "Listing":
        capability = None if gpu is None else gpus.find(gpu).capability
        try:
            found = survey.of(path)
        except Unreadable as error:
            raise UsageError(plain(f"{path} {error}.")) from error
        missing = unmet.find(found) if path.is_dir() and unmet.is_environment(path) else None
        shown = [b for b in found.binaries if b.units or cuda_needs(b) or b.path == str(path)]
        return cls(path, shown, len(found.binaries), found.unreadable, missing, capability)

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.USAGE if self.unreadable else ExitCode.OK

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = {"files": [_entry(b, self.capability) for b in self.binaries]}
        document["unreadable"] = [
            {"path": p, "reason": str(why)} for p, why in self.unreadable.items()
        ]
        if self.unmet is not None:
            document["missing"] = list(map(asdict, self.unmet))
        return document


def _entry(binary: Binary, capability: str | None) -> dict[str, Any]:
    entry = {
        "path": binary.path,
        "sass": binary.sass,
        "ptx": binary.ptx,
        "needs": cuda_needs(binary),
    }
    found = gpu_code.of(binary, capability) if capability else None
    return {**entry, "ptx_isa": binary.ptx_isa, **(asdict(found) if found else {})}


def cuda_needs(binary: Binary) -> list[str]:
    return [soname for soname in binary.needed if sonames.is_cuda(os.path.basename(soname))]
