import numpy as np
import pytest

from matrix_probes import reference
from matrix_probes.features.convolution import check_convolution
from matrix_probes.operands import operand, pack, unpack
from matrix_probes.protocol import Failed, Wrong
from matrix_probes.reference import check_matmul

DTYPES = ["float64", "float32", "float16", "bfloat16"]


def matmul(m, n, k, dtype, batch=1):
    left, right = operand("a", (batch, m, k), dtype), operand("b", (batch, k, n), dtype)
    return left, right, np.matmul(left, right)


@pytest.mark.parametrize("dtype", DTYPES)
def test_operands_survive_their_type_exactly(dtype):
    values = operand("a", (50, 50), dtype)
    assert np.array_equal(unpack(pack(values, dtype), dtype), values)
    assert 0.5 <= np.abs(values).min() <= np.abs(values).max() <= 1


def test_each_probe_has_its_own_repeatable_inputs():
    assert np.array_equal(operand("a", (9,), "float32"), operand("a", (9,), "float32"))
    assert not np.array_equal(operand("a", (9,), "float32"), operand("b", (9,), "float32"))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("k", [1, 3, 522, 14688])
def test_honest_rounding_passes_and_zeros_do_not(dtype, k):
    left, right, got = matmul(16, 16, k, dtype)
    facts = {}
    check_matmul(left, right, unpack(pack(got, dtype), dtype), dtype, facts)
    assert facts["error"] <= facts["tolerance"]
    with pytest.raises(Wrong):
        check_matmul(left, right, np.zeros_like(got), dtype, {})


@pytest.mark.parametrize("k", [3, 522, 1024])
def test_tf32_does_not_pass_as_float32(k):
    left, right, _ = matmul(64, 64, k, "float32")
    a, b = (x.astype("float16").astype("float32") for x in (left, right))  # ten bits, as TF32 has
    with pytest.raises(Wrong):
        check_matmul(left, right, np.matmul(a, b), "float32", {})


@pytest.mark.parametrize("value", [np.nan, np.inf, 777])
@pytest.mark.parametrize("shape", [(3, 700, 900), (300_000, 1, 1), (1, 2, 300_000)])
def test_one_bad_element_in_the_last_chunk_is_found(shape, value):
    batch, m, n = shape
    left, right, got = matmul(m, n, 3, "float32", batch)
    got[-1, -1, -1] = value
    with pytest.raises(Wrong, match=rf"1 of {got.size} .*\[{batch - 1}, {m - 1}, {n - 1}\]"):
        check_matmul(left, right, got, "float32", {})


def test_a_result_that_would_broadcast_is_wrong():
    left, right, got = matmul(4, 4, 3, "float32")
    with pytest.raises(Wrong, match="has shape"):
        check_matmul(left, right, got[:, :1], "float32", {})


def test_a_faulty_numpy_is_not_blamed_on_the_gpu(monkeypatch):
    left, right, got = matmul(8, 8, 8, "float32")
    monkeypatch.setattr(reference.np, "matmul", lambda a, b: a @ b + 1)
    with pytest.raises(Failed, match="the reference is unusable"):
        check_matmul(left, right, got, "float32", {})


def test_the_convolution_is_a_cross_correlation():
    images, filters = operand("x", (2, 3, 6, 6), "float32"), operand("w", (4, 3, 3, 3), "float32")
    windows = np.lib.stride_tricks.sliding_window_view(images, (3, 3), (2, 3))
    got = np.einsum("ncyxij,ocij->noyx", windows, filters)
    assert "largest error" in check_convolution(images, filters, got, "float32", {})
    with pytest.raises(Wrong):
        check_convolution(images, filters[:, :, ::-1, ::-1], got, "float32", {})
