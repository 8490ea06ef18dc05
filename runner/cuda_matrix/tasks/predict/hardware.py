"""The GPU and the driver that a prediction is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cuda_matrix.analysis.compatibility import Facts
from cuda_matrix.catalog import gpus, toolkits
from cuda_matrix.catalog.gpus import GpuModel
from cuda_matrix.catalog.toolkits import Toolkit
from cuda_matrix.model.host import Host
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError

# What follows the comma in `A100, 40GB` is no card.
BETWEEN_NAMES = re.compile(r",(?!\s*\d+\s*[GM]i?B\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Hardware:
    gpu: GpuModel
    # A branch alone stands for its newest release.
    driver: str
    # Nobody named the driver, so it is the newest that supports the GPU.
    assumed: bool = False

    @classmethod
    def named(cls, gpu: str, driver: str | None) -> "Hardware":
        model = gpus.find(gpu)
        if model.tegra:
            raise UsageError(
                f"{model.name} gets its driver and CUDA from JetPack, for which there are no "
                "tables here. `matrix inspect PATH` lists the GPUs that a library has code for."
            )
        if driver is None:
            return cls(model, model.last_driver or toolkits.known()[-1].branch, assumed=True)
        return cls(model, _driver(driver))

    @classmethod
    def listed(cls, names: str | Sequence[str], driver: str | None) -> list["Hardware"]:
        """Each name may be several, with commas between them."""
        texts = [names] if isinstance(names, str) else list(names) or [""]
        each = (one for text in texts for one in BETWEEN_NAMES.split(text.strip(" ,")))
        return list(dict.fromkeys(cls.named(name.strip(), driver) for name in each))

    @classmethod
    def of(cls, host: Host, driver: str | None = None) -> "Hardware":
        """This machine's first GPU, on its own driver or on another."""
        model = gpus.of_capability(host.gpus[0].capability, host.gpus[0].name)
        if driver is not None:
            return cls(model, _driver(driver))
        return cls(model, host.driver or (toolkits.find(host.cuda) or toolkits.known()[-1]).branch)

    @property
    def toolkit(self) -> Toolkit:
        """The newest CUDA that the driver supports in full."""
        return toolkits.of_driver(self.driver) or toolkits.known()[0]

    def facts(self, cuda: str | None = None, cudnn: str | None = None) -> Facts:
        gpu = self.gpu
        return Facts(
            gpu=gpu.name, capability=gpu.capability, driver=self.driver, cuda=cuda, cudnn=cudnn
        )

    def __str__(self) -> str:
        return f"{self.gpu.name} with driver {self.driver}"


def _driver(typed: str) -> str:
    match = re.fullmatch(r"[rv]?(\d{1,4}(?:\.\d{1,4}){0,2})(?:\.x+|\.\*)*", typed.strip().lower())
    if match and toolkits.of_driver(match[1]):
        return match[1]
    hint = f"Write one such as 570 or 570.124.06, from {toolkits.known()[0].branch} on."
    if match and versions.major(match[1]) < 100 and (toolkit := toolkits.find(match[1])):
        hint = f"CUDA {toolkit.version} came with --driver {toolkit.branch}."
    raise UsageError(f"--driver: '{typed}' is not a driver's version. {hint}")
