"""PyTorch, 1.0 and later."""

import contextlib
import re
from typing import TYPE_CHECKING, Any, Callable, Iterator, List, Optional, Sequence

import torch
from torch.nn import functional

from matrix_probes import compiler
from matrix_probes.bench import Bench
from matrix_probes.frameworks.base import Framework
from matrix_probes.inventory import cudnn_version
from matrix_probes.operands import Array
from matrix_probes.protocol import Failed, Missing, OnCpu, Skipped

if TYPE_CHECKING:
    from matrix_probes.features.training import Training

ATTENTION = {"flash": "flash", "efficient": "mem_efficient", "cudnn": "cudnn", "math": "math"}


class Adapter(Framework):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.version = str(torch.__version__)
        self.release = tuple(int(part) for part in self.version.split(".")[:2])
        bench.facts["built_for_cuda"] = torch.version.cuda
        matmul = getattr(torch.backends.cuda, "matmul", None)
        for backend, switch in [
            (matmul, "allow_tf32"),
            (matmul, "allow_fp16_reduced_precision_reduction"),
            (matmul, "allow_bf16_reduced_precision_reduction"),
            (torch.backends.cudnn, "allow_tf32"),
        ]:
            if self.full_precision and _has(backend, switch):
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

    def matmul(self, left: Array, right: Array, dtype: str) -> Array:
        self._require_type(dtype)
        return self.fetch(torch.matmul(self.put(left, dtype), self.put(right, dtype)))

    def linear(self, operands: Sequence[Array], upstream: Array, dtype: str) -> List[Array]:
        self._require_type(dtype)
        return self.gradients(functional.linear, operands, upstream, dtype)

    def int8_matmul(self, left: Array, right: Array) -> Array:
        self._since(2, 2)
        return self.fetch(torch._int_mm(self.put(left, "int8"), self._columns(right, "int8")))

    def convolution(self, images: Array, filters: Array, dtype: str) -> Array:
        # version() is where PyTorch refuses a cuDNN that is older than its own.
        cudnn = torch.backends.cudnn
        if self.device == "gpu" and not (cudnn.enabled and cudnn.version()):
            raise Failed("this build cannot use cuDNN")
        return self.fetch(functional.conv2d(self.put(images, dtype), self.put(filters, dtype)))

    def convolution_gradients(
        self, operands: Sequence[Array], upstream: Array, dtype: str
    ) -> List[Array]:
        def convolve(x: Any, w: Any) -> Any:
            routine = functional.conv2d if x.dim() == 4 else functional.conv3d
            return routine(x, w, groups=x.shape[1] // w.shape[1])

        return self.gradients(convolve, operands, upstream, dtype)

    def train(self, job: "Training") -> List[Array]:
        if job.dtype != "float32":
            self._since(1, 10)
        self._require_type(job.dtype)
        (filters, channels), (outputs, inputs) = (job.parameters[i].shape[:2] for i in (0, 4))
        nn, images = torch.nn, self.put(job.images, "float32")
        body = [nn.Conv2d(channels, filters, 3), nn.Tanh(), nn.BatchNorm2d(filters, job.epsilon)]
        network = self._filled(nn.Sequential(*body, nn.Linear(inputs, outputs)), job.parameters)
        optimizer = torch.optim.SGD(network.parameters(), job.rate, job.momentum)
        scale, losses = job.loss_scale if job.dtype == "float16" else 1, []
        for _ in range(job.steps):
            optimizer.zero_grad()
            with self._precision(job.dtype):
                output = network[3](network[:3](images).reshape(len(images), -1))
            losses.append(functional.mse_loss(output.float(), self.put(job.targets, "float32")))
            (losses[-1] * scale).backward()
            for parameter in network.parameters():
                parameter.grad /= scale
            optimizer.step()
        return list(map(self.fetch, [torch.stack(losses), *network.parameters()]))

    def attention(
        self,
        operands: Sequence[Array],
        upstream: Array,
        dtype: str,
        mask: Optional[Array],
        back_end: str,
    ) -> List[Array]:
        self._since(2, 0)
        allowed = None if mask is None else self.put(mask, "bool")

        def attend(*qkv: Any) -> Any:
            return functional.scaled_dot_product_attention(*qkv, allowed, is_causal=mask is None)

        if back_end == "default":
            return self.gradients(attend, operands, upstream, dtype)
        with _only(back_end):
            return self.gradients(attend, operands, upstream, dtype)

    def rnn(self, operands: Sequence[Array], upstream: Array, cell: str) -> List[Array]:
        x, *weights = operands
        layer = getattr(torch.nn, cell.upper())(x.shape[2], upstream.shape[2], batch_first=True)
        layer = self._filled(layer, weights)
        found = self.gradients(lambda given: layer(given)[0], [x], upstream, "float32")
        return found + [self.fetch(parameter.grad) for parameter in layer.parameters()]

    def row_products(self, integers: Array) -> Array:
        return self.fetch(self.put(integers, "int64").prod(dim=1))

    def compiled(self, operands: Sequence[Array], upstream: Array) -> List[Array]:
        self._since(2, 0)
        compiler.require_triton(self.bench)
        try:
            function = torch.compile(lambda x, w: (x.sin() * w).softmax(1), fullgraph=True)
        except RuntimeError as error:
            if re.search(r"Python 3\S+ not yet supported|not supported on Python", str(error)):
                raise Missing("this release has no torch.compile for this Python") from error
            raise
        return self.gradients(function, operands, upstream, "float32")

    def rfft(self, rows: Array) -> Array:
        self._since(1, 8)
        return self.fetch(torch.fft.rfft(self.put(rows, "float32")))

    def linalg(self, routine: str, operands: Sequence[Array]) -> Array:
        self._since(1, 9)
        function = getattr(torch.linalg, "svdvals" if routine == "svd" else routine)
        return self.fetch(function(*(self.put(one, "float32") for one in operands)))

    def sparse_matmul(self, matrix: Array, dense: Array) -> Array:
        sparse = self.put(matrix, "float32").to_sparse()
        return self.fetch(torch.sparse.mm(sparse, self.put(dense, "float32")))

    def random(self, distribution: str, count: int, seed: int) -> Array:
        torch.manual_seed(seed)
        sample = torch.rand if distribution == "uniform" else torch.randn
        return self.fetch(sample(count, device=self._place))

    def fp8_matmul(self, left: Array, right: Array) -> Array:
        return self._scaled_mm(left, right, out_dtype=torch.float32)

    def fp8_matmul_scaled(self, left: Array, right: Array, scale: float) -> Array:
        return self._scaled_mm(left, right, scale_result=torch.tensor(scale, device=self._place))

    def all_reduce(self, values: Array) -> Array:
        self._since(1, 8)
        group = torch.distributed
        if not (group.is_available() and group.is_nccl_available()):
            raise Skipped("this build has no NCCL")
        group.init_process_group("nccl", store=group.HashStore(), rank=0, world_size=1)
        tensor = self.put(values, "float32")
        group.all_reduce(tensor)
        summed = self.fetch(tensor)
        group.destroy_process_group()
        return summed

    def put(self, values: Array, dtype: str) -> Any:
        # Converted on the host, so that a failure belongs to the operation under test.
        return torch.from_numpy(values).to(getattr(torch, dtype)).to(self._place)

    def fetch(self, tensor: Any) -> Array:
        self.require_placement(tensor.is_cuda, tensor.device)
        tensor = tensor.detach().cpu()
        unknown_to_numpy = re.search("bfloat16|float8", str(tensor.dtype))
        return (tensor.float() if unknown_to_numpy else tensor).numpy()

    def gradients(
        self, function: Callable[..., Any], operands: Sequence[Array], upstream: Array, dtype: str
    ) -> List[Array]:
        tensors = [self.put(one, dtype).requires_grad_() for one in operands]
        output = function(*tensors)
        output.backward(self.put(upstream, dtype))
        return list(map(self.fetch, [output, *(tensor.grad for tensor in tensors)]))

    @property
    def _place(self) -> str:
        return "cuda" if self.device == "gpu" else "cpu"

    def _since(self, major: int, minor: int) -> None:
        if self.release < (major, minor):
            raise Skipped(f"it needs PyTorch {major}.{minor}")

    def _require_type(self, dtype: str) -> None:
        if dtype == "bfloat16" and int(torch.version.cuda.split(".")[0]) < 11:
            raise Skipped("builds for CUDA 10 and older have no bfloat16 matmul")

    def _columns(self, values: Array, dtype: str) -> Any:
        return self.put(values.T.copy(), dtype).t()

    def _filled(self, module: Any, parameters: Sequence[Array]) -> Any:
        for parameter, values in zip(module.parameters(), parameters):
            parameter.data.copy_(torch.from_numpy(values))
        return module.to(self._place)

    @contextlib.contextmanager
    def _precision(self, dtype: str) -> Iterator[None]:
        """Mixed precision comes with cuDNN's autotuning, as in most training scripts."""
        with contextlib.ExitStack() as stack:
            if dtype != "float32":
                stack.enter_context(torch.autocast(self._place, getattr(torch, dtype)))
                stack.callback(setattr, torch.backends.cudnn, "benchmark", False)
                torch.backends.cudnn.benchmark = True
            yield

    def _scaled_mm(self, left: Array, right: Array, **options: Any) -> Array:
        self._since(2, 5)
        a, b = self.put(left, "float8_e4m3fn"), self._columns(right, "float8_e4m3fn")
        one = torch.ones((), device=self._place)
        return self.fetch(torch._scaled_mm(a, b, one, one, **options))


def _has(backend: Any, switch: str) -> bool:
    try:
        return hasattr(backend, switch)
    except AssertionError:  # how some releases refuse a name that they do not know
        return False


@contextlib.contextmanager
def _only(back_end: str) -> Iterator[None]:
    """Attention through this back end, or Skipped if PyTorch says that it does not apply."""
    cuda = torch.backends.cuda
    known = [name for name in ATTENTION.values() if hasattr(cuda, f"enable_{name}_sdp")]
    if ATTENTION[back_end] not in known:
        raise Skipped("this release has no such back end")
    with contextlib.ExitStack() as stack:
        for name in known:
            enable = getattr(cuda, f"enable_{name}_sdp")
            stack.callback(enable, getattr(cuda, f"{name}_sdp_enabled")())
            enable(name == ATTENTION[back_end])
        try:
            yield
        except RuntimeError as error:
            if re.search("No available kernel|No viable backend|Invalid backend", str(error)):
                raise Skipped("this back end does not take it on this GPU") from error
            raise
