"""Probes declare themselves, and the plan is made of what they declare."""

import re
import textwrap

from matrix_probes import features
from tests.support.probes import plan, planned


def names(**settings):
    return [step["name"] for step in planned(**settings)]


def test_what_a_step_needs_comes_before_it_and_once():
    steps = planned(
        suites=["native", "libraries", "two_gpus", "framework", "defaults", "cpu_control"]
    )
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
    found = [
        name for name in names(largest_case=1, shapes=[shape]) if "torch.matmul float64" in name
    ]
    assert found == ["torch.matmul float64 5000x7x9", "torch.matmul float64 7x5000x9"]


def test_quick_is_matmul_and_convolution_at_full_precision_and_what_is_required():
    quick = plan(quick=True)
    assert [name for name, steps in quick.features.items() if steps] == ["matmul", "convolution"]
    assert [bool(process["steps"]) for process in quick.processes] == [True, False, True, False]
    assert plan(quick=True, require=["fft"]).features["fft"] == plan().features["fft"] > 0


def test_a_skipped_feature_loses_all_its_steps_and_the_libraries_are_still_loaded():
    found = names(skip=["matmul", "convolution"])
    assert [name for name in found if re.search("gemm|convolution|ones|linear", name)] == []
    assert {"cublas.create", "cudnn.create", "torch.gpu"} <= set(found)


def test_a_feature_that_the_framework_lacks_is_probed_natively_or_not_at_all():
    found = plan(lacks=["training", "collective"]).features
    assert ("training" in found, found["collective"]) == (False, 1)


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
