"""The rules for packages, on the catalogue's own record of real releases."""

import pytest
from msgspec.structs import replace

from cuda_matrix.catalog import contents
from cuda_matrix.model.environment import Label
from cuda_matrix.system.binaries import statements
from cuda_matrix.tasks.predict import package_rules
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.stack import Stack

CUDA_12 = "cudart.so.12 cublas.so.12 cublasLt.so.12 cusparse.so.12 nvJitLink.so.12 nvrtc.so.12"
CUDA_12 += " cufft.so.11 curand.so.10 nccl.so.2 cudnn.so.9 cudnn_ops.so.9 cudnn_graph.so.9"


def release(text):
    name, version = text.split()
    return next(e.contents for e in contents.entries(name) if e.contents.version == version)


def judged(torch, package, gpu, driver=None, skipped=()):
    own = release(f"torch {torch}")
    held = release(package) if isinstance(package, str) else package
    label, names = Label("torch", torch, own.built_with["cuda"]), CUDA_12.split()
    distributions, sonames = {"torch": own, held.name: held}, frozenset(f"lib{n}" for n in names)
    stack = Stack(label, {}, [], [], [], {}, None, None, distributions, sonames)
    return next(package_rules.evidence(Hardware.named(gpu, driver), stack, skipped), None)


@pytest.mark.parametrize(
    ("torch", "package", "gpu", "prediction", "detail", "would_do"),
    [
        ("2.8.0", "torchvision 0.23.0", "5090", "native", "has native code", None),
        ("2.8.0", "torchvision 0.17.2", "A100", "cannot-run", "built for torch==2.2.2", "0.23.0"),
        ("2.8.0", "torchaudio 2.11.0", "A100", "cannot-run", "built for CUDA 13.0", "2.8.0"),
        (
            "2.6.0",
            "bitsandbytes 0.42.0",
            "A100",
            "cannot-run",
            "no library for CUDA 12.4",
            "0.43.1",
        ),
        ("2.6.0", "bitsandbytes 0.45.0", "A100", "native", "has native code", None),
        ("2.8.0", "xformers 0.0.32.post2", "4070", "native", "has native code", None),
        ("2.8.0", "xformers 0.0.32.post2", "5090", "cannot-run", "known issue", None),
        ("2.8.0", "triton 3.4.0", "B300", "cannot-run", "ptxas 12.8", "3.6.0"),
        ("2.7.1", "triton 3.3.1", "5090", "native", "compiles kernels", None),
        ("2.8.0", "flash-attn 2.7.3", "A100", "unknown", "only as source", None),
        ("2.8.0", "flash-attn 2.7.3", "T4", "cannot-run", "Ampere", None),
        ("2.8.0", "onnxruntime-gpu 1.18.0", "A100", "cannot-run", "needs lib", "1.19.0"),
        ("2.8.0", "onnxruntime-gpu 1.15.1", "A100", "cannot-run", "needs lib", "1.19.0"),
        ("2.8.0", "onnxruntime-gpu 1.19.0", "A100", "native", "has native code", None),
        ("2.8.0", "ctranslate2 4.4.0", "A100", "cannot-run", "libcudnn", "4.5.0"),
        ("2.8.0", "ctranslate2 3.24.0", "A100", "cannot-run", "at run time", "4.5.0"),
        ("2.8.0", "faiss-gpu-cu12 1.13.2", "H100", "cannot-run", "no native code", "1.8.0.2"),
    ],
)
def test_real_releases(torch, package, gpu, prediction, detail, would_do):
    found = judged(torch, package, gpu)
    assert (found.prediction, found.would_do) == (prediction, would_do)
    assert detail in found.detail


def test_a_runtime_that_is_linked_in_needs_its_driver():
    assert judged("2.8.0", "xgboost 3.5.0", "A100", "550").cause == "driver-too-old"
    assert judged("2.8.0", "xgboost 3.5.0", "A100", "580").prediction == "native"


def test_a_build_s_tag_names_its_torch():
    tag = statements.tagged("flash_attn-2.7.4+cu12torch2.4cxx11abiFALSE-cp311.whl")
    assert tag == statements.tagged("2.1.2+pt24cu121") == {"torch": "2.4"}
    held = replace(release("torchvision 0.23.0"), name="other", requires=(), built_with=tag)
    assert judged("2.8.0", held, "A100").detail == "is built for torch 2.4, and this is 2.8.0"


def test_a_package_that_the_cell_skips_does_not_count():
    assert judged("2.8.0", "flash-attn 2.7.3", "T4", skipped=["flash-attn"]) is None
