"""Which processes probe a cell, and in what setting. The probes themselves declare their steps.

driver → runtime → cuBLAS → cuDNN → framework import → framework on the GPU → CPU control → checks
"""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cuda_matrix.analysis import compatibility
from cuda_matrix.catalog import frameworks, libraries, toolkits
from cuda_matrix.model.cell import Check
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import PreparedCell
from cuda_matrix.model.host import Placement
from cuda_matrix.support import versions

Json = dict[str, Any]

# The reference has threads of its own, which those of NumPy's BLAS would fight with.
FOR_PROBES = {"NVIDIA_TF32_OVERRIDE": "0", "OPENBLAS_NUM_THREADS": "1"}
NO_JIT = {"CUDA_DISABLE_PTX_JIT": "1", "CUDA_CACHE_DISABLE": "1"}
# Its first step does no work on the GPU, so it may begin while others run.
EARLY = {"early": True}


@dataclass(frozen=True)
class ProbePlan:
    config: Config
    prepared: PreparedCell
    placement: Placement
    # If there are any, the plan is of these alone: unlike the rest, they run every time.
    checks: Sequence[Check] = ()

    @property
    def native_python(self) -> str:
        environment = self.prepared.environment
        return self._inside(environment.native_python or environment.python)

    def to_json(self) -> Json:
        processes = self._checks() if self.checks else [*self._native(), *self._framework()]
        return {
            "timeout": self.config.timeout,
            "jit_timeout": self.config.jit_timeout,
            "settings": self._settings(),
            "processes": list(processes),
        }

    def _settings(self) -> Json:
        environment, gpu = self.prepared.environment, self.placement.gpu
        label, framework = environment.label, frameworks.get(environment.label.framework)
        # A framework may have CUDA built in; then its native probes are skipped.
        required = [n for n in libraries.CORE if n in label.owned or framework.native_only]
        return {
            "framework": label.framework,
            "uses_cudnn": framework.uses_cudnn,
            "has_cudnn": bool(label.cudnn) or framework.uses_cudnn,
            "capability": gpu and gpu.capability,
            "lowest_capability": toolkits.lowest_capabilities(),
            "library_pattern": libraries.file_pattern(),
            "library_folders": list(map(self._inside, environment.library_folders)),
            "search_system": environment.search_system,
            "site_folders": environment.site_folders,
            "bundled_folders": framework.bundled,
            "cuda_major": environment.cuda_major,
            "required": required + ["cudnn"] * ("cudnn" in label.owned),
            "shapes": list(map(asdict, self.config.shapes)),
            "largest_case": self.config.largest_case,
        }

    def _native(self) -> Iterator[Json]:
        gpu, cuda = self.placement.gpu, self.prepared.environment.label.cuda
        known = compatibility.with_native_code(gpu.capability) if gpu else []
        if gpu and versions.minor(cuda or "") not in known:
            yield self._process("native", FOR_PROBES | NO_JIT, native_code={"known_for": known})
        yield self._process("native", FOR_PROBES, native={}) | EARLY
        if gpu and self.placement.peer:
            both = {"CUDA_VISIBLE_DEVICES": ",".join(gpu.uuid for gpu in self.placement.gpus)}
            yield self._process("native", FOR_PROBES | both, two_gpus={})

    def _framework(self) -> Iterator[Json]:
        environment = self.prepared.environment
        framework = frameworks.get(environment.label.framework)
        if framework.native_only or environment.label.unprobed:
            return
        name, own = framework.name, {"python": self._inside(environment.python)}
        control: Json = {"cpu_control": {}} if framework.cpu_path else {}
        on_gpu = FOR_PROBES | framework.variables
        on_cpu = on_gpu | framework.cpu_variables | {"CUDA_VISIBLE_DEVICES": ""}
        if self.placement.gpu:
            yield self._process(name, on_gpu, framework={}) | own | EARLY
            yield self._process(name, on_cpu, **control) | own | {"only_after_failure": True}
        else:
            yield self._process(name, on_cpu, framework={}, **control) | own | EARLY

    def _checks(self) -> Iterator[Json]:
        yield self._process("native", {}, driver={})
        for check in self.checks:
            arguments = asdict(check) | {"folder": self.prepared.sandbox.site.project}
            yield self._process(f"check.{check.name}", {}, check=arguments)

    def _process(self, name: str, variables: dict[str, str], **suites: Json) -> Json:
        """Each suite of probes comes with its arguments."""
        visible = {"CUDA_VISIBLE_DEVICES": self.placement.gpu.uuid if self.placement.gpu else ""}
        variables = visible | variables | self.prepared.cell.variables
        return {
            "name": name,
            "python": self.native_python,
            "variables": variables,
            "suites": suites,
        }

    def _inside(self, path: str) -> str:
        return posixpath.join(self.prepared.sandbox.site.prefix, path)
