"""The ladder, as the plan that the probes' supervisor carries out.

driver → runtime → cuBLAS → cuDNN → framework import → framework on the GPU → CPU control → checks
"""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cuda_matrix.catalog import frameworks, libraries, toolkits
from cuda_matrix.catalog.frameworks import Framework
from cuda_matrix.model.cell import Check, Shape
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Site
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.host import Gpu, Placement
from cuda_matrix.run import workload
from cuda_matrix.support import versions

Json = dict[str, Any]

# The reference has threads of its own, which those of NumPy's BLAS would fight with.
FOR_PROBES = {"NVIDIA_TF32_OVERRIDE": "0", "OPENBLAS_NUM_THREADS": "1"}
EARLY = {"early": True}
NO_JIT = {"CUDA_DISABLE_PTX_JIT": "1", "CUDA_CACHE_DISABLE": "1"}
ROUTINES = {"float32": "sgemm", "float64": "dgemm"}


@dataclass(frozen=True)
class ProbePlan:
    config: Config
    environment: Environment
    # If there are any, the plan is of these alone: unlike the rest, they run every time.
    checks: Sequence[Check]
    site: Site
    target: Placement

    @property
    def gpu(self) -> Gpu | None:
        return self.target.gpu

    @property
    def framework(self) -> Framework:
        return frameworks.get(self.environment.label.framework)

    @property
    def python(self) -> str:
        return posixpath.join(self.site.prefix, self.environment.python)

    @property
    def native_python(self) -> str:
        environment = self.environment
        return posixpath.join(self.site.prefix, environment.native_python or environment.python)

    def plan(self) -> Json:
        return {
            "timeout": self.config.timeout,
            "jit_timeout": self.config.jit_timeout,
            "settings": self._settings(),
            "processes": [*self._checks()]
            if self.checks
            else [*self._native(), *self._framework()],
        }

    def _settings(self) -> Json:
        environment, label = self.environment, self.environment.label
        folders = [posixpath.join(self.site.prefix, name) for name in environment.library_folders]
        # A framework may have CUDA built in; then its native rungs are skipped.
        required = [n for n in libraries.CORE if n in label.owned or self.framework.native_only]
        return {
            "framework": label.framework,
            "capability": self.gpu and self.gpu.capability,
            "lowest_capability": toolkits.lowest_capabilities(),
            "library_pattern": libraries.file_pattern(),
            "library_folders": folders,
            "search_system": environment.search_system,
            "site_folders": environment.site_folders,
            "bundled_folders": self.framework.bundled,
            "cuda_major": environment.cuda_major,
            "required": required + ["cudnn"] * ("cudnn" in label.owned),
        }

    def _process(self, name: str, python: str, steps: list[Json], **variables: str) -> Json:
        visible = {"CUDA_VISIBLE_DEVICES": self.gpu.uuid if self.gpu else ""}
        return {"name": name, "python": python, "steps": steps, "variables": visible | variables}

    def _native(self) -> Iterator[Json]:
        python = self.native_python
        if self.gpu:
            known = [t.version for t in toolkits.known() if t.has_code_for(self.gpu.capability)]
            test = _step("native code", "evidence", "native.cublas:native_code", known_for=known)
            if versions.minor(self.environment.label.cuda or "") not in known:
                yield self._process("native", python, [test], **FOR_PROBES, **NO_JIT)
        steps = [_DRIVER | {"then_import": ["native.cublas"]}, *self._cublas()]
        if self.environment.label.cudnn or self.framework.uses_cudnn:
            steps += self._cudnn()
        yield self._process("native", python, steps, **FOR_PROBES) | EARLY
        if self.gpu and self.target.peer:
            shape = workload.product("across")
            step = _step(
                f"cublas.across-gpus {shape}",
                *("cublas", "native.cublas:gemm", "cublas.create"),
                **asdict(shape),
                layout="single",
                peer=1,
            )
            both = ",".join(gpu.uuid for gpu in self.target.gpus)
            yield self._process("native", python, [step], **FOR_PROBES, CUDA_VISIBLE_DEVICES=both)

    def _cublas(self) -> Iterator[Json]:
        yield _step("runtime.load", "runtime", "native.runtime:load")
        if self.gpu:
            yield _step(
                "runtime.context", "runtime", "native.runtime:context", "driver", "runtime.load"
            )
        yield _step("cublas.load", "cublas", "native.cublas:load", "runtime.load")
        if self.gpu:
            needs = ("runtime.context", "cublas.load")
            yield _loading(_step("cublas.create", "cublas", "native.cublas:create", *needs))
            for shape in workload.products(self.config.shapes):
                yield from _gemms(shape)
            yield _step(
                "nvrtc.compiled-kernel", "runtime", "native.nvrtc:kernel", "runtime.context"
            )

    def _cudnn(self) -> Iterator[Json]:
        yield _step("cudnn.load", "cudnn", "native.cudnn:load")
        if self.gpu:
            needs = ("runtime.context", "cudnn.load")
            yield _loading(_step("cudnn.create", "cudnn", "native.cudnn:create", *needs))
            for work in workload.convolutions():
                call = ("cudnn", "native.cudnn:convolution", "cudnn.create")
                yield _loading(_step(f"cudnn.convolution {work}", *call, **asdict(work)))

    def _framework(self) -> Iterator[Json]:
        framework = self.framework
        if framework.native_only or self.environment.label.unprobed:
            return
        name, variables = framework.name, {**FOR_PROBES, **framework.variables}
        steps = [_step(f"{name}.import", "import", "frameworks.steps:load")]
        control = list(self._control()) if framework.cpu_path else []
        on_cpu = {**variables, **framework.cpu_variables, "CUDA_VISIBLE_DEVICES": ""}
        if not self.gpu:
            yield self._process(name, self.python, steps + control, **on_cpu) | EARLY
            return
        yield self._process(name, self.python, [*steps, *self._on_gpu()], **variables) | EARLY
        process = self._process(name, self.python, control, **on_cpu)
        yield process | {"only_after_failure": True}

    def _on_gpu(self) -> Iterator[Json]:
        name = self.framework.name

        def step(title: str, function: str, **arguments: object) -> Json:
            call = ("framework", f"frameworks.steps:{function}", f"{name}.gpu")
            return _loading(_step(f"{name}.{title}", *call, **arguments))

        yield step("gpu", "gpu") | {"needs": ["driver", f"{name}.import"]}
        for shape in workload.products(self.config.shapes):
            tuned = shape in workload.tuned(self.config.shapes)
            yield step(f"matmul {shape}", "matmul", **asdict(shape), tuned=tuned)
        for work in workload.convolutions() if self.framework.uses_cudnn else ():
            yield step(f"convolution {work}", "convolution", **asdict(work))
        yield step("compiled-kernel", "kernel")

    def _control(self) -> Iterator[Json]:
        name = self.framework.name
        for function, work in (
            ("matmul", workload.product("control")),
            ("convolution", workload.convolutions()[0]),
        ):
            call = ("control", f"frameworks.steps:{function}", f"{name}.import")
            yield _step(f"{name}.cpu-control {function}", *call, **asdict(work), device="cpu")

    def _checks(self) -> Iterator[Json]:
        yield self._process("native", self.native_python, [_DRIVER])
        for check in self.checks:
            name = f"check.{check.name}"
            needs = ["driver"] if check.needs_gpu or self.gpu else []
            arguments = {"command": check.run, "folder": self.site.project}
            step = _step(name, "check", "checks:run", *needs, **arguments)
            yield self._process(name, self.native_python, [step | {"timeout": check.timeout}])


def _gemms(shape: Shape) -> Iterator[Json]:
    for layout in ("batched", "strided") if shape.batch > 1 else ("single",):
        suffix = {"single": "", "batched": "-batched", "strided": "-strided-batched"}[layout]
        name = f"cublas.{ROUTINES.get(shape.dtype, 'gemm-ex')}{suffix} {shape}"
        call = ("cublas", "native.cublas:gemm", "cublas.create")
        yield _step(name, *call, **asdict(shape), layout=layout)


def _step(name: str, rung: str, call: str, /, *needs: str, **arguments: object) -> Json:
    return {"name": name, "rung": rung, "call": call, "needs": needs, "arguments": arguments}


def _loading(step: Json) -> Json:
    """A step that may load GPU code, which takes minutes if the driver has to compile it."""
    return step | {"loads_code": True}


_DRIVER = _step("driver", "driver", "native.driver:probe")
