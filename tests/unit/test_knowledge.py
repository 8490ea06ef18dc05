import re

import pytest

from cuda_matrix.catalog import frameworks, known_issues, libraries, toolkits
from cuda_matrix.run import workload
from cuda_matrix.support import assets
from matrix_probes.inventory import cuda_version, cudnn_version


def test_every_framework_has_its_probe():
    probes = {path.stem for path in (assets.PROBES / "matrix_probes/frameworks").glob("*.py")}
    assert {name for name, f in frameworks.known().items() if not f.native_only} <= probes


def test_every_known_fault_has_a_probe_that_can_trigger_it():
    names = [f"cublas.sgemm {shape}" for shape in workload.products([])]
    names += [f"cudnn.convolution {work}" for work in workload.convolutions()]
    names.append("torch.compiled-kernel")
    idle = [f.what for f in known_issues.known() if not any(re.search(f.probe, n) for n in names)]
    assert idle == []


def test_the_reported_shapes_run_in_both_orders():
    shapes = {(s.m, s.n, s.k, s.batch) for s in workload.products([]) if s.dtype == "float32"}
    for m, n, k, batch in [(64, 128, 522, 1), (1, 64, 4, 1), (77439, 2, 3, 1), (4096, 4096, 3, 8)]:
        assert {(m, n, k, batch), (n, m, k, batch)} <= shapes


@pytest.mark.parametrize(
    ("file", "family"),
    [
        ("libcublasLt.so.12", "cublas"),
        ("libcudnn_engines_precompiled.so.9.14.0", "cudnn"),
        ("libcudart-80664282.so.10.2", "cudart"),
        ("libnvrtc-builtins.alt.so.13.0", "nvrtc"),
        ("libcusparseLt.so.0", None),
        ("libcurl.so.4", None),
        ("libcudart_static.a", None),
    ],
)
def test_library_families(file, family):
    assert libraries.family_of_file(file) == family


def test_native_code_serves_later_gpus_of_its_major_only():
    assert toolkits.find("11.0.3").has_code_for("8.6")
    assert not toolkits.find("11.7").has_code_for("9.0")
    assert not toolkits.find("13.0").has_code_for("7.0")


def test_version_numbers_as_the_libraries_pack_them():
    assert [cudnn_version(n) for n in (7605, 8907, 90100, 91001)] == [
        *("7.6.5", "8.9.7", "9.1.0", "9.10.1")
    ]
    assert [cuda_version(n) for n in (9020, 12040)] == ["9.2", "12.4"]
