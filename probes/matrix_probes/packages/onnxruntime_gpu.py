"""A convolution and a matmul. It lists its CUDA provider even when that cannot be loaded."""

from typing import Union

import onnxruntime

from matrix_probes.bench import Bench
from matrix_probes.features import convolution
from matrix_probes.operands import operand
from matrix_probes.protocol import OnCpu
from matrix_probes.reference import check_tensors, exactly

PROVIDER = "CUDAExecutionProvider"
SHAPES = {"images": (2, 8, 18, 18), "filters": (16, 8, 3, 3), "right": (16, 24)}


def probe(bench: Bench) -> str:
    if hasattr(onnxruntime, "preload_dlls"):
        onnxruntime.preload_dlls()
    feed = {name: operand(f"onnx {name}", shape, "float32") for name, shape in SHAPES.items()}
    session = onnxruntime.InferenceSession(_model(), providers=[PROVIDER])
    # Or an error would make it start again on the CPU.
    session.disable_fallback()
    got = session.run(None, feed)
    if session.get_providers()[0] != PROVIDER:
        raise OnCpu("its CUDA provider did not load, so it ran on the CPU")
    images, filters, right = exactly(*(feed[name] for name in SHAPES))
    expected = {"the output": convolution.forward(images, filters) @ right}
    return check_tensors(got, expected, "tf32", bench.facts)


def _model() -> bytes:
    """By the field numbers of onnx.proto, since the `onnx` package may not be there."""

    def node(kind: bytes, a: bytes, b: bytes, output: bytes) -> bytes:
        return _field(1, _field(1, a), _field(1, b), _field(2, output), _field(4, kind))

    def tensor(role: int, name: bytes) -> bytes:
        return _field(role, _field(1, name), _field(2, _field(1, _field(1, 1))))

    graph = [
        node(b"Conv", b"images", b"filters", b"left"),
        node(b"MatMul", b"left", b"right", b"output"),
        _field(2, b"probe"),
        *(tensor(11, name.encode()) for name in SHAPES),
        tensor(12, b"output"),
    ]
    return _field(1, 6) + _field(7, *graph) + _field(8, _field(2, 11))


def _field(number: int, *parts: Union[int, bytes]) -> bytes:
    """A small whole number, or up to 16 KiB."""
    if isinstance(parts[0], int):
        return bytes([number << 3, parts[0]])
    body = b"".join(map(bytes, parts))
    return bytes([number << 3 | 2, len(body) & 127 | 128, len(body) >> 7]) + body
