"""PyTorch, 1.0 and later."""

from typing import Any

import torch

from matrix_probes.bench import Bench
from matrix_probes.frameworks.base import Framework, require_placement
from matrix_probes.inventory import cudnn_version
from matrix_probes.operands import Array
from matrix_probes.protocol import Failed, OnCpu, Skipped


class Adapter(Framework):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.version = str(torch.__version__)
        bench.facts["built_for_cuda"] = torch.version.cuda
        matmul = getattr(torch.backends.cuda, "matmul", None)
        for backend, switch in [
            (matmul, "allow_tf32"),
            (matmul, "allow_fp16_reduced_precision_reduction"),
            (matmul, "allow_bf16_reduced_precision_reduction"),
            (torch.backends.cudnn, "allow_tf32"),
        ]:
            if _has(backend, switch):
                setattr(backend, switch, False)
        self._record_static_libraries()

    def _record_static_libraries(self) -> None:
        inventory, where = self.bench.inventory, torch.__path__[0]
        if torch.version.cuda and not inventory.has("cudart"):
            inventory.add_static("cudart", torch.version.cuda, where)
        if self.version.startswith("1.") and not inventory.has("cudnn"):
            number = torch.backends.cudnn.version()
            if number and not inventory.has("cudnn"):
                inventory.add_static("cudnn", cudnn_version(number), where)

    def gpu(self) -> str:
        if torch.version.cuda is None:
            raise OnCpu("this is a CPU-only build", "cpu-build")
        # Unlike is_available(), this says why.
        torch.cuda.init()
        if hasattr(torch.cuda, "get_arch_list"):
            self.bench.facts["architectures"] = torch.cuda.get_arch_list()
        torch.cuda.synchronize()  # which makes the context
        return str(torch.cuda.get_device_name(0))

    def matmul(self, left: Array, right: Array, dtype: str, device: str) -> Array:
        if dtype == "bfloat16" and int(torch.version.cuda.split(".")[0]) < 11:
            raise Skipped("builds for CUDA 10 and older have no bfloat16 matmul")
        result = torch.matmul(_put(left, dtype, device), _put(right, dtype, device))
        return _fetch(result, device)

    def convolution(self, images: Array, filters: Array, dtype: str, device: str) -> Array:
        # version() is where PyTorch refuses a cuDNN that is older than its own.
        if device == "gpu" and not (
            torch.backends.cudnn.enabled and torch.backends.cudnn.version()
        ):
            raise Failed("this build cannot use cuDNN")
        x, w = _put(images, dtype, device), _put(filters, dtype, device)
        return _fetch(torch.nn.functional.conv2d(x, w), device)

    def row_products(self, integers: Array) -> Array:
        return _fetch(_put(integers, "int64", "gpu").prod(dim=1), "gpu")


def _has(backend: Any, switch: str) -> bool:
    try:
        return hasattr(backend, switch)
    except AssertionError:  # how some releases refuse a name that they do not know
        return False


def _put(values: Array, dtype: str, device: str) -> Any:
    # Converted on the host, so that a failure belongs to the operation under test.
    tensor = torch.from_numpy(values).to(getattr(torch, dtype))
    return tensor.cuda() if device == "gpu" else tensor


def _fetch(tensor: Any, device: str) -> Array:
    require_placement(device, tensor.is_cuda, tensor.device)
    tensor = tensor.cpu()
    return (tensor.float() if tensor.dtype == getattr(torch, "bfloat16", None) else tensor).numpy()
