"""`matrix predict`, on libraries that hold the headers of GPU code."""

import json

import pytest
from jsonschema import Draft202012Validator

from cuda_matrix.catalog import contents
from tests.support.binaries import fatbin, library
from tests.support.command import ROOT
from tests.support.environment import make_env, snapshot
from tests.support.installable import TO_BLACKWELL, TO_HOPPER, Installable, with_code

SCHEMA = Draft202012Validator(json.loads((ROOT / "schemas/results.schema.json").read_text()))


def predict(project, gpu, *arguments):
    done = project("predict", "--gpu", gpu, *arguments, "--json")
    assert done.code == 0
    SCHEMA.validate(done.json)
    return {cell["id"]: cell for cell in done.json["cells"]}


def outcome(cell):
    return cell["prediction"], cell["cause"]


@pytest.fixture
def site(project, doubles):
    """An environment with JAX for every GPU, and a cuSOLVER for few."""
    site = make_env(project.folder / "env", doubles())
    for path in site.glob("nvidia/all/lib/lib*.so.*.*"):
        with_code(path, TO_BLACKWELL, path)
    library(doubles.compiler, site / "jaxlib/xla_cuda_plugin.so", fatbin(TO_BLACKWELL))
    library(doubles.compiler, site / "nvidia/all/lib/libcusolver.so.11", fatbin("sm_70 sm_80"))
    library(doubles.compiler, site / "nvidia/all/lib/libnvblas.so.12", fatbin("sm_52"))
    project.write("matrix: {include: [{name: cell, env: env, framework: jax}]}")
    return site


def test_a_folder_of_libraries(project, doubles):
    for path in (doubles() / "cuda").glob("lib*.so.*.*"):
        with_code(path, f"{TO_HOPPER} compute_90", project.write("", f"cuda/{path.name}"))
    project.write("""
        matrix:
          include:
            - {name: cell, cuda: {path: cuda}}
            - {name: gone, cuda: {path: elsewhere}}
            - {name: image, image: example/app:1, framework: torch}
    """)
    cells = predict(project, "RTX 5090", "--driver", "570", "--out", "predicted")
    assert {name: cell["prediction"] for name, cell in cells.items()} == {
        "cell": "jit",
        "gone": "unavailable",
        "image": "unknown",
    }
    assert cells["cell"]["host"] == {
        "gpu": "GeForce RTX 5090",
        "capability": "12.0",
        "driver": "570",
    }
    assert cells["cell"]["evidence"][-1]["ptx"] == ["compute_90"]
    assert "only in a container" in cells["image"]["reason"]
    assert "predicted jit" in project("report", "predicted").out


def test_an_environment_is_only_read_and_optional_parts_do_not_decide(project, site):
    before = snapshot(project.folder / "env")
    cell = predict(project, "H100", "--driver", "550")["cell"]
    assert outcome(cell) == ("native", "none")
    assert (cell["resolved"]["cuda"], cell["resolved"]["cudnn"]) == ("12.4", "9.1.0")
    assert [note["text"] for note in cell["notes"]] == [
        "there is no code for this GPU in libcusolver.so.11"
    ]
    assert all(item["path"].startswith("<env>/") for item in cell["evidence"] if "path" in item)
    assert snapshot(project.folder / "env") == before


def test_a_symbol_that_this_cuda_lacks(project, site, doubles, tmp_path):
    later = library(doubles.compiler, tmp_path / "libcudart.so.12", b"", "int new(){}", (), True)
    source, code = "int new(); int f(){new();}", fatbin(TO_BLACKWELL)
    library(doubles.compiler, site / "jaxlib/xla_cuda_plugin.so", code, source, [later])
    cell = predict(project, "H100")["cell"]
    assert outcome(cell) == ("cannot-run", "library-mismatch")
    assert cell["reason"] == "libcudart.so.12 lacks new, which xla_cuda_plugin.so needs."


def test_a_cudnn_that_is_older_than_the_framework_s(project, site):
    metadata = site / "jax_cuda12_plugin-0.7.1.dist-info/METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Name: x\nRequires-Dist: nvidia-cudnn-cu12<10.0,>=9.8; extra == 'x'\n")
    assert predict(project, "H100")["cell"]["reason"] == (
        "JAX 0.7.1 is built for cuDNN 9.8, and refuses 9.1.0."
    )


def test_auto_follows_the_driver_and_the_lock_is_left_alone(project, doubles, tmp_path):
    with Installable(doubles, tmp_path) as index:
        index.serve(project)
        index.add_cuda("12.4.1", TO_HOPPER)
        index.add_cuda("12.8.1", TO_BLACKWELL)
        project.write("matrix: {framework: cublas}")
        project.use_driver(doubles(cuda=12080))
        assert project("lock").code == 0
        locked = (project.folder / "matrix.lock").read_text()
        cell = predict(project, "A100", "--driver", "550")["cublas"]
    assert "12.8.1" in locked
    assert (cell["resolved"]["cuda"], cell["prediction"]) == ("12.4.1", "native")
    assert (project.folder / "matrix.lock").read_text() == locked


def test_measurements_are_not_overwritten(project):
    project.write("matrix: {cuda: {path: cuda}}")
    measured = (ROOT / "reports/published/h100/results.json").read_text()
    path = project.write(measured, "out/results.json")
    done = project("predict", "--gpu", "T4", "--out", "out")
    assert (done.code, path.read_text()) == (2, measured)


def test_packages_count_on_each_card_and_are_read_once(project, doubles, tmp_path):
    with Installable(doubles, tmp_path) as index:
        index.serve(project)
        index.add_cuda("12.8.1", TO_BLACKWELL)
        index.add_package("fusedops", "1.0", TO_HOPPER)
        project.write("matrix: {framework: cublas, cuda: 12.8}\npackages: [fusedops]")
        assert project("lock").code == 0
        done = project("predict", "--gpu", "p5.48xlarge,RTX 5090", "--json")
    SCHEMA.validate(done.json)
    hopper, blackwell = done.json["cells"]
    assert (hopper["host"]["gpu"], outcome(hopper)) == ("H100", ("native", "none"))
    assert outcome(blackwell) == ("cannot-run", "gpu-too-new")
    assert blackwell["evidence"][-1]["package"] == "fusedops"
    assert blackwell["reason"].startswith("fusedops 1.0 has no native code for sm_120")
    assert outcome(predict(project, "5090")[blackwell["id"]]) == outcome(blackwell)
    assert not (project.cache / "layers").exists()


def install_for_ampere(name, project, site, doubles):
    library(doubles.compiler, site / name / "_C.so", fatbin("sm_70 sm_80"))
    record = site / f"{name}-1.0.dist-info"
    project.write(f"Name: {name}\nVersion: 1.0\n", record / "METADATA")
    project.write(f"{name}/_C.so,,\n", record / "RECORD")
    return record


def test_a_package_in_an_environment(project, site, doubles):
    install_for_ampere("fusedops", project, site, doubles)
    assert predict(project, "H100")["cell"]["reason"].startswith("fusedops 1.0 has no native code")


def test_a_package_of_one_s_own_is_read_whatever_it_is_called(project, site, doubles):
    record = install_for_ampere("kernels", project, site, doubles)
    project.write('{"url": "file:///src/kernels", "dir_info": {}}', record / "direct_url.json")
    assert "kernels" in contents.without_gpu_code()
    assert predict(project, "H100")["cell"]["prediction"] == "cannot-run"


def test_source_with_gpu_code_is_never_called_native(project, doubles, tmp_path):
    project.write('[project]\nname = "own"\nversion = "1"\n', "own/pyproject.toml")
    project.write("matrix: {framework: cublas, cuda: 12.8}\npackages: [./own]")
    with Installable(doubles, tmp_path) as index:
        index.serve(project)
        index.add_cuda("12.8.1", TO_BLACKWELL)
        for tool in ("setuptools", "wheel", "packaging"):
            index.add(tool, "70.0")
        (plain,) = predict(project, "H100").values()
        project.write("", "own/kernel.cu")
        (with_code,) = predict(project, "H100").values()
    assert (plain["prediction"], with_code["prediction"]) == ("native", "unknown")
    assert with_code["reason"].startswith("own comes only as source")
