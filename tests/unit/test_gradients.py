"""The references' gradients against finite differences, and the comparison that they serve."""

import numpy as np
import pytest

from matrix_probes import compiler
from matrix_probes.bench import Bench
from matrix_probes.features import attention, convolution, fp8, random, rnn, training
from matrix_probes.features.compile import gather
from matrix_probes.frameworks import base
from matrix_probes.protocol import Missing, Reproduced, Wrong
from matrix_probes.reference import RELATIVE, check_tensors


def normal(*shapes):
    generator = np.random.default_rng(1)
    return [generator.normal(size=shape) for shape in shapes]


def assert_gradients(loss, operands, gradients):
    for index, direction in enumerate(normal(*(one.shape for one in operands))):
        ends = [
            loss([one + step * direction if i == index else one for i, one in enumerate(operands)])
            for step in (1e-6, -1e-6)
        ]
        assert (gradients[index] * direction).sum() == pytest.approx(
            (ends[0] - ends[1]) / 2e-6, 1e-5
        )


@pytest.mark.parametrize(("images", "filters"), convolution.LAYERS.values())
def test_convolution(images, filters):
    operands = normal(images, filters)
    (dy,) = normal(convolution.forward(*operands).shape)
    gradients = list(convolution.backward(*operands, dy).values())
    assert_gradients(lambda given: (convolution.forward(*given) * dy).sum(), operands, gradients)


@pytest.mark.parametrize("mask", [None, np.eye(9, dtype=bool) | np.eye(9, k=3, dtype=bool)])
def test_attention(mask):
    *operands, dy = normal(*[(2, 2, 9, 4)] * 4)

    def loss(given):
        return (attention.reference(*given, dy, mask)["the output"] * dy).sum()

    assert_gradients(loss, operands, list(attention.reference(*operands, dy, mask).values())[1:])


@pytest.mark.parametrize(("cell", "gates"), rnn.GATES.items())
def test_rnn(cell, gates):
    *operands, dy = normal(
        (2, 5, 3), (4 * gates, 3), (4 * gates, 4), 4 * gates, 4 * gates, (2, 5, 4)
    )

    def loss(given):
        return (rnn.reference(cell, given, dy)["the output"] * dy).sum()

    assert_gradients(loss, operands, list(rnn.reference(cell, operands, dy).values())[1:])


def test_training():
    images, targets, *parameters = normal((5, 2, 5, 5), (5, 3), (4, 2, 3, 3), 4, 4, 4, (3, 36), 3)
    job = training.Training(images, targets, parameters, "float32")
    _, gradients = training.loss_and_gradients(job, parameters)
    assert_gradients(
        lambda given: training.loss_and_gradients(job, given)[0], parameters, gradients
    )


@pytest.mark.parametrize("precision", RELATIVE)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -1.0])
def test_one_bad_element_in_the_last_tensor_is_found(precision, bad):
    expected = {"y": np.ones((3, 4)), "dx": np.ones((5, 6))}
    got = [one.copy() for one in expected.values()]
    assert check_tensors(got, expected, precision, {})
    got[1][4, 5] = bad
    with pytest.raises(Wrong, match=r"1 of 30 elements of dx.*\[4, 5\]"):
        check_tensors(got, expected, precision, {})


@pytest.fixture
def bench(monkeypatch):
    """Its framework has the methods that a test puts into `bench.methods`."""
    made = Bench({"library_pattern": "", "lowest_capability": {}, "capability": "9.0"})
    made.methods = {}
    monkeypatch.setattr(base, "method", lambda _, name: made.methods[name])
    return made


def test_training_that_changes_nothing_is_wrong_even_with_the_right_losses(bench):
    bench.methods["train"] = lambda job: [training.reference(job)["the losses"], *job.parameters]
    with pytest.raises(Wrong, match="the change in the filters"):
        training.train(bench, "bfloat16")


@pytest.mark.parametrize(("length", "is_known"), [(704, True), (640, False)])
def test_nan_gradients_are_the_known_issue_only_at_its_trigger(bench, length, is_known):
    def attend(operands, upstream, dtype, mask, back_end):
        y, dq, dk, dv = attention.reference(
            *(x.astype("d") for x in operands), upstream, mask
        ).values()
        return [y, dq * np.nan, dk, dv]

    bench.methods["attention"] = attend
    with pytest.raises(Wrong) as raised:
        attention.low_scores(bench, "default", length)
    assert isinstance(raised.value, Reproduced) == is_known


@pytest.mark.parametrize(
    ("probe", "name", "method", "issue"),
    [
        (gather, "gather_at_absolute", lambda *_: np.r_[0, 0, 0, 0, 3, 6], "ptxas-drops-abs"),
        (gather, "gather_at_absolute", lambda *_: [0] * 6, None),
        (fp8.scaled, "fp8_matmul_scaled", lambda a, b, _: a @ b, "fp8-scale-ignored"),
        (fp8.scaled, "fp8_matmul_scaled", lambda a, b, _: a @ b * 2, None),
    ],
)
def test_a_trigger_that_goes_wrong_in_another_way_is_a_failure(bench, probe, name, method, issue):
    bench.methods[name] = method
    with pytest.raises(Wrong) as raised:
        probe(bench)
    assert raised.value.issue == issue


@pytest.mark.parametrize(
    "spoil", [np.sort, lambda x: x * 0.95, lambda x: np.repeat(x[::2], 2), lambda x: x * np.nan]
)
def test_numbers_that_are_not_random(spoil):
    values = np.random.default_rng(1).random(random.COUNT)
    assert random.check_distribution(values, "uniform", {})
    with pytest.raises(Wrong):
        random.check_distribution(spoil(values), "uniform", {})


def test_no_c_compiler_is_missing_and_no_failure(bench, tmp_path, monkeypatch):
    (tmp_path / "triton.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Missing, match="no C compiler"):
        compiler.require_triton(bench)
