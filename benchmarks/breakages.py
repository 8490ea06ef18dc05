"""Ways in which users' environments get broken, each with an ordinary job that would notice."""

import os
import shutil
import subprocess
import zipfile
from dataclasses import dataclass
from pathlib import Path

TORCH = "import torch; from torch import nn; x = torch.randn(8, 16, 64, device='cuda')\n"
JAX = "import jax, jax.numpy as jnp; assert jax.default_backend() == 'gpu'; x = jnp.eye(64) + 1\n"
CUPY = "import cupy; x = cupy.eye(64, dtype='f') + 1\n"
KERAS = "import keras, numpy, tensorflow as tf; assert tf.config.list_physical_devices('GPU')\n"


def fit(layer, shape):
    return KERAS + (
        f"model = keras.Sequential([keras.layers.{layer}, keras.layers.Flatten(), "
        f"keras.layers.Dense(1)]); model.compile('adam', 'mse')\n"
        f"model.fit(numpy.ones({shape}), numpy.ones(8), verbose=0)"
    )


JOBS = {
    "torch lstm": TORCH + "nn.LSTM(64, 32).cuda()(x)[0].sum().backward()",
    "torch conv": TORCH + "nn.Conv2d(8, 8, 3).cuda()(x[None]).sum().backward()",
    "torch attention": TORCH + "q = x[None].half(); nn.functional.scaled_dot_product_attention"
    "(q, q, q, is_causal=True).sum().item()",
    "torch svd": TORCH + "torch.linalg.svd(x).S.sum().item()",
    "torch special": TORCH + "torch.special.i0e(x).sum().item()",
    "torch compile": TORCH + "torch.compile(lambda t: t.erf() * 2)(x).cpu()",
    "torch nms": TORCH + "import torchvision; b = x[0, :, :4].abs().cumsum(1)\n"
    "torchvision.ops.nms(b, x[0, :, 5], 0.5).cpu()",
    "torch audio": TORCH + "import torchaudio; torchaudio.functional.lowpass_biquad(x, 8000, 99)",
    "torch nccl": TORCH + "import torch.distributed as d\n"
    "d.init_process_group('nccl', store=d.HashStore(), rank=0, world_size=1); d.all_reduce(x)",
    "torch extension": TORCH + "import extension; assert extension.library.launch() == 0",
    "jax svd": JAX + "jnp.linalg.svd(x)[1].block_until_ready()",
    "jax fft": JAX + "jnp.fft.fft2(x).block_until_ready()",
    "jax conv": JAX + "jax.scipy.signal.convolve2d(x, x[:3, :3]).block_until_ready()",
    "jax jit": JAX + "jax.jit(lambda t: jnp.tanh(t) @ t)(x).block_until_ready()",
    "cupy fft": CUPY + "cupy.fft.fft2(x).get()",
    "cupy random": CUPY + "cupy.random.rand(99).get()",
    "cupy inverse": CUPY + "cupy.linalg.inv(x).get()",
    "tensorflow conv": fit("Conv2D(8, 3, activation='gelu')", (8, 12, 12, 3)),
    "tensorflow lstm": fit("LSTM(8)", (8, 12, 3)),
}
KERNEL = """
__global__ void kernel() {}
extern "C" int launch() { kernel<<<1, 1>>>(); return cudaGetLastError(); }
"""


@dataclass
class Mirror:
    """An environment made of links, which can be broken with no harm to the real one."""

    site: Path
    # Files of other releases; `broken_environments.py` lists them.
    parts: Path
    variables: dict

    def remove(self, pattern):
        found = sorted(self.site.glob(pattern))
        assert found, f"nothing matches {pattern}"
        for path in found:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        return found

    def cut(self, pattern, size):
        """As after a download or a copy that did not finish."""
        for path in sorted(self.site.glob(pattern))[:1] or self.remove(pattern):
            with path.open("rb") as file:
                head = file.read(size)
            path.unlink()
            path.write_bytes(head)

    def replace(self, pattern, part):
        for path in self.remove(pattern):
            path.symlink_to(next(self.parts.glob(part)).resolve())

    def install(self, name):
        self.remove(f"{name}*")
        with zipfile.ZipFile(next(self.parts.glob(f"{name}-*.whl"))) as wheel:
            wheel.extractall(self.site)

    def set(self, **variables):
        self.variables |= {
            name: value.format(parts=self.parts, path=os.environ.get(name, ""))
            for name, value in variables.items()
        }

    def hide_compilers(self):
        (folder := self.site.parent / "programs").mkdir()
        for program in Path("/usr/bin").iterdir():
            if not any(word in program.name for word in ("cc", "++", "clang")):
                (folder / program.name).symlink_to(program)
        self.variables |= {"PATH": str(folder), "CC": "", "CXX": ""}

    def add_extension(self, architecture):
        (folder := self.site / "extension").mkdir()
        (folder / "kernel.cu").write_text(KERNEL)
        target = f"-gencode=arch=compute_{architecture},code=sm_{architecture}"
        options = ["-shared", "-Xcompiler=-fPIC", target, "kernel.cu", "-o", "kernel.so"]
        subprocess.run(["nvcc", *options], cwd=folder, check=True)
        source = "import ctypes; library = ctypes.CDLL(__path__[0] + '/kernel.so')"
        (folder / "__init__.py").write_text(source)
        (self.site / "extension-1.0.dist-info").mkdir()
        files = "extension/__init__.py,,\nextension/kernel.so,,\n"
        (self.site / "extension-1.0.dist-info/RECORD").write_text(files)


def library(name):
    return f"nvidia/*/lib/lib{name}.so.*"


def emptied(name):
    return lambda env: env.cut(library(name), 0)


def truncated(name):
    return lambda env: env.cut(library(name), 1 << 16)


def removed(name):
    return lambda env: env.remove(library(name))


def mixed(name):
    return lambda env: env.replace(library(name), f"cudnn/lib{name}.so.9")


# What is wrong, the job, and what makes it so.
BROKEN = [
    ("libcudnn_adv is empty", "torch lstm", emptied("cudnn_adv")),
    ("libcudnn_adv is gone", "torch lstm", removed("cudnn_adv")),
    ("libcudnn_adv is another release's", "torch lstm", mixed("cudnn_adv")),
    ("libcudnn_ops is another release's", "torch conv", mixed("cudnn_ops")),
    ("libcudnn_heuristic is cut short", "torch conv", truncated("cudnn_heuristic")),
    (
        "cuDNN's run-time engines are empty",
        "torch attention",
        emptied("cudnn_engines_runtime_compiled"),
    ),
    ("libcusolver is empty", "torch svd", emptied("cusolver")),
    (
        "libtorch_cuda_linalg is gone",
        "torch svd",
        lambda env: env.remove("torch/lib/libtorch_cuda_linalg.so"),
    ),
    ("NVRTC's built-ins are cut short", "torch special", truncated("nvrtc-builtins")),
    ("no C compiler", "torch compile", Mirror.hide_compilers),
    ("CC names a compiler that fails", "torch compile", lambda env: env.set(CC="/bin/false")),
    ("no Triton", "torch compile", lambda env: env.remove("triton*")),
    (
        "TRITON_PTXAS_PATH names an old ptxas",
        "torch compile",
        lambda env: env.set(TRITON_PTXAS_PATH="{parts}/old/bin/ptxas"),
    ),
    (
        "Triton's libdevice is gone",
        "torch compile",
        lambda env: env.remove("triton/backends/nvidia/lib/libdevice*"),
    ),
    ("torchvision is for another torch", "torch nms", lambda env: env.install("torchvision")),
    ("torchvision's extension is gone", "torch nms", lambda env: env.remove("torchvision/_C*.so")),
    ("torchaudio is for another torch", "torch audio", lambda env: env.install("torchaudio")),
    ("NCCL_NET names an absent network", "torch nccl", lambda env: env.set(NCCL_NET="IB")),
    ("an extension has only sm_80", "torch extension", lambda env: env.add_extension(80)),
    ("libcusolver is empty", "jax svd", emptied("cusolver")),
    ("libcufft is cut short", "jax fft", truncated("cufft")),
    ("cuDNN's engines are empty", "jax conv", emptied("cudnn_engines_precompiled")),
    (
        "XLA_FLAGS names an old ptxas",
        "jax jit",
        lambda env: env.set(XLA_FLAGS="--xla_gpu_cuda_data_dir={parts}/old"),
    ),
    ("JAX_PLATFORMS is left at cpu", "jax jit", lambda env: env.set(JAX_PLATFORMS="cpu")),
    ("libcufft is empty", "cupy fft", emptied("cufft")),
    ("libcurand is cut short", "cupy random", truncated("curand")),
    ("libnvJitLink is empty", "cupy inverse", emptied("nvJitLink")),
    ("libdevice is empty", "tensorflow conv", lambda env: env.cut("nvidia/**/*.bc", 0)),
    ("libcudnn_adv is empty", "tensorflow lstm", emptied("cudnn_adv")),
]
HEALTHY = [
    ("nothing", "torch compile", lambda env: None),
    ("nothing", "jax svd", lambda env: None),
    ("nothing", "cupy inverse", lambda env: None),
    ("nothing", "tensorflow conv", lambda env: None),
    ("nothing; an extension has sm_90", "torch extension", lambda env: env.add_extension(90)),
    (
        "nothing; the system's toolkit is on LD_LIBRARY_PATH",
        "torch svd",
        lambda env: env.set(LD_LIBRARY_PATH="{path}:/usr/local/cuda/lib64"),
    ),
]
