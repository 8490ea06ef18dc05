"""Probes declare themselves, and the plan is made of what they declare."""

import textwrap

from matrix_probes import features
from tests.support.probes import planned


def names(**settings):
    return [step["name"] for step in planned(**settings)]


def test_what_a_step_needs_comes_before_it_and_once():
    steps = planned(suites=["native", "two_gpus", "framework", "cpu_control"])
    order = [step["name"] for step in steps]
    assert len(order) == len(set(order))
    assert all(order.index(n) < order.index(s["name"]) for s in steps for n in s["needs"])
    assert order[:5] == [
        "driver",
        "runtime.load",
        "runtime.context",
        "cublas.load",
        "cublas.create",
    ]


def test_without_a_gpu_only_the_loading_and_the_cpu_remain():
    assert names(capability=None, suites=["native", "framework", "cpu_control"]) == [
        *("driver", "runtime.load", "cublas.load", "cudnn.load", "torch.import"),
        *("torch.cpu-control matmul", "torch.cpu-control convolution"),
    ]


def test_a_size_limit_never_drops_the_user_s_own_shapes():
    shape = {"m": 5000, "n": 7, "k": 9, "batch": 1, "dtype": "float64"}
    found = [name for name in names(largest_case=1, shapes=[shape]) if "torch.matmul" in name]
    assert found == ["torch.matmul float64 5000x7x9", "torch.matmul float64 7x5000x9"]


def test_a_new_kind_of_probe_is_one_file(tmp_path, monkeypatch):
    source = """
        from matrix_probes.frameworks import base

        ORDER = 15

        def framework(settings):
            yield base.on_gpu(settings, "sort", in_framework, count=9)

        def in_framework(bench, count):
            return "sorted"
    """
    (tmp_path / "sort.py").write_text(textwrap.dedent(source))
    monkeypatch.setattr(features, "__path__", [*features.__path__, str(tmp_path)])
    (step,) = (step for step in planned() if step["name"] == "torch.sort")
    assert (step["call"], step["needs"]) == (
        "matrix_probes.features.sort:in_framework",
        ["torch.gpu"],
    )
