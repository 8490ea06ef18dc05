"""Reading fat binaries, and which GPUs their code serves."""

import contextlib
import io
import subprocess
import zipfile
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuda_matrix.analysis import gpu_code
from cuda_matrix.system.binaries import elf, reading, survey
from cuda_matrix.system.binaries.model import Binary, Damaged, Unreadable
from tests.support.binaries import build, fatbin, library

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)
TARGETS = st.builds(
    "{}_{}{}".format,
    st.sampled_from(["sm", "compute", "lto"]),
    st.integers(20, 130),
    st.sampled_from(["", "a", "f"]),
)
# A place, and what to write there.
WOUNDS = st.lists(
    st.tuples(
        st.integers(0, 1 << 16),
        st.binary(min_size=1, max_size=8) | st.sampled_from([b"\xff" * 8, b"\0" * 8]),
    ),
    min_size=1,
    max_size=12,
)


def parse(data):
    return reading.from_stream(io.BytesIO(data), "file")


@pytest.fixture(scope="module")
def samples(doubles, tmp_path_factory):
    folder, code = tmp_path_factory.mktemp("samples"), fatbin("sm_80 sm_90a compute_90")
    cudart = library(doubles.compiler, folder / "libcudart.so.12", b"", "int f(){}", versioned=True)
    # Without padding to pages, nearly every byte is a header's.
    tight = [cudart, "-nostdlib", "-s", "-Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16"]
    source = "int f(); int g(){f();}"
    shared = library(doubles.compiler, folder / "libx.so", code, source, tight, versioned=True)
    build(doubles.compiler, folder / "x.o", code, options=["-c"])
    subprocess.run(["ar", "rcsD", folder / "x.a", folder / "x.o"], check=True)
    with zipfile.ZipFile(folder / "x.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr(zipfile.ZipInfo("x/libx.so"), shared.read_bytes(), zipfile.ZIP_DEFLATED)
    (folder / "x.fatbin").write_bytes(code)
    return folder


@seeded
@given(
    st.lists(st.tuples(st.lists(TARGETS, max_size=6), st.integers(0, 5000)), min_size=1),
    st.sampled_from([64, 80, 112, 120]),
    st.binary(max_size=40),
)
def test_what_is_written_is_read(containers, header, payload):
    data = b"".join(
        fatbin(" ".join(targets), header=header, payload=payload) + bytes(padding)
        for targets, padding in containers
    )
    written = {target for targets, _ in containers for target in targets}
    found = parse(data)
    assert set(found.sass) == {target for target in written if target.startswith("sm_")}
    assert set(found.ptx) == {target for target in written if target.startswith("compute_")}


@pytest.mark.parametrize("name", ["libx.so", "x.a", "x.fatbin", "x.whl"])
@seeded
@given(wounds=WOUNDS)
def test_damage_gives_an_answer_or_a_clear_error(samples, name, wounds):
    data = bytearray((samples / name).read_bytes())
    for place, junk in wounds:
        start = place % len(data)
        data[start : start + len(junk)] = junk
    (samples / "wounded").write_bytes(data)
    try:
        found = survey.of(samples / "wounded")
    except Unreadable as error:
        found = survey.Survey(unreadable={name: str(error)})
    assert all(
        why.startswith(("is ", "has ", "cannot ", "holds ")) for why in found.unreadable.values()
    )
    assert all(10 <= t.architecture < 1000 for binary in found.binaries for t in binary.targets)
    for symbols in (elf.imports, elf.exports):
        with contextlib.suppress(Unreadable):
            assert isinstance(symbols(io.BytesIO(data)), set)


@pytest.mark.parametrize("name", ["libx.so", "x.a", "x.fatbin"])
def test_a_file_cut_short_anywhere_is_never_taken_for_whole(samples, name):
    data = (samples / name).read_bytes()
    assert parse(data).sass == ["sm_80", "sm_90a"]
    for length in range(9, len(data), 7):
        # An archive that ends between two members is a valid one.
        if name != "x.a" or data[length + 58 : length + 60] != b"`\n":
            with pytest.raises(Damaged):
                parse(data[:length])


def test_versioned_symbols(samples):
    with (samples / "libx.so").open("rb") as stream:
        assert elf.imports(stream) == {elf.Import("libcudart.so.12", "f", "libcudart.so.12")}
        assert ("g", "libx.so") in elf.exports(stream)


def fit(capability, *groups, soname="libtorch_cuda.so", ptx=None):
    """Each group is a count and the targets of that many fat binaries."""
    units = Counter({next(iter(parse(fatbin(targets)).units)): n for n, targets in groups})
    return gpu_code.of(Binary("file", units, soname), capability, ptx)


def fitting(capability, *groups, **options):
    found = fit(capability, *groups, **options)
    return found.prediction if found.cause == "none" else found.cause


def test_native_code_in_too_few_kernels_is_not_called_none():
    found = fit("3.5", (1, "sm_35 sm_50 sm_70"), (9, "sm_37 sm_50 sm_70"))
    assert found.detail.startswith("has native code for sm_35 in only 10% of its kernels")


@pytest.mark.parametrize(
    ("targets", "capability", "expected"),
    [
        ("sm_80", "8.9", "native"),
        ("sm_86", "8.0", "gpu-too-old"),
        ("sm_100", "12.0", "gpu-too-new"),
        ("sm_80 compute_80", "12.0", "jit"),
        ("sm_90 compute_90", "8.9", "gpu-too-old"),
        ("sm_90a compute_90a", "9.0", "native"),
        ("sm_100a compute_100a", "10.3", "gpu-too-new"),
        ("sm_100f", "10.3", "native"),
        ("compute_100f", "10.3", "jit"),
        ("sm_100f compute_100f", "12.0", "gpu-too-new"),
    ],
)
def test_which_gpus_a_target_serves(targets, capability, expected):
    assert fitting(capability, (1, targets)) == expected


def test_ptx_that_is_newer_than_the_driver_is_of_no_use():
    groups = (1, "sm_75 compute_75")
    assert fitting("8.6", groups, ptx="8.4") == "jit"
    assert fitting("8.6", groups, ptx="8.2") == "driver-too-old"
    assert fitting("7.5", groups, ptx="8.2") == "native"


def test_a_few_kernels_for_a_gpu_do_not_make_a_library_run_on_it():
    usual = (400, "sm_70 sm_80 sm_90")
    assert fitting("12.0", usual, (2, "sm_70 sm_80 sm_90 sm_120a")) == "gpu-too-new"
    assert fitting("12.0", usual, (900, "sm_120")) == "gpu-too-new"


def test_kernels_that_are_tuned_for_other_gpus_do_not_count_against_one():
    assert (
        fitting("7.5", (60, "sm_75 sm_80 sm_90"), (300, "sm_80 sm_90"), (900, "sm_90a")) == "native"
    )
    assert fitting("8.6", (20, "sm_80"), (80, "sm_90a")) == "native"


def test_code_that_was_linked_on_the_device_keeps_its_ptx_apart():
    assert fitting("12.0", (116, "compute_90"), (1, "sm_80 sm_90")) == "jit"
    assert fitting("12.0", (1, "compute_52"), (400, "sm_80 sm_90")) == "gpu-too-new"


def test_ptx_for_some_kernels_is_enough_only_where_there_are_alternatives():
    groups = (200, "sm_70 sm_80 sm_90"), (100, "sm_70 sm_80 sm_90 compute_90")
    assert fitting("12.0", *groups, soname="libcudnn_engines_precompiled.so.9") == "jit"
    assert fitting("12.0", *groups) == "gpu-too-new"
