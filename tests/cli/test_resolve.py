"""Resolving and locking, with the real uv and py-rattler against an index on loopback."""

import pytest
import yaml

from tests.support.environment import make_env
from tests.support.index import Server, stock


@pytest.fixture
def server(project):
    # `auto` follows the driver, so a real one must not load.
    project.variables["LD_LIBRARY_PATH"] = str(project.write("", "no-driver/libcuda.so.1").parent)
    with Server() as server:
        stock(server)
        server.serve(project)
        yield server


@pytest.fixture
def lock(project, server):
    def lock(cell, more="", *arguments, **variables):
        project.write(f"matrix: {{include: [{{name: x, {cell}}}]}}\nchannels: [forge]\n{more}")
        outcome = project("lock", "--json", *arguments, **variables)
        path = project.folder / "matrix.lock"
        entry = yaml.safe_load(path.read_text())["cells"].get("x", {}) if path.exists() else {}
        packages = [*entry.get("conda", ()), *entry.get("wheels", ())]
        pins = {package["name"]: package["version"] for package in packages}
        return outcome.json["cells"][0] | {"pins": pins, "entry": entry, "code": outcome.code}

    return lock


def stack(cell):
    return tuple(cell["resolved"][key] for key in ("version", "cuda", "cudnn", "python"))


def kinds(cell):
    return [note["kind"] for note in cell["notes"]]


@pytest.mark.parametrize(
    ("cell", "expected", "notes"),
    [
        ("framework: torch==2.6", ("2.6.0", "12.4.1", "9.1.0.70", "3.12.4"), []),
        ("framework: torch==2.6, cuda: 12.4", ("2.6.0", "12.4.1", "9.1.0.70", "3.12.4"), []),
        ("framework: torch", ("2.11.0", "13.1.0", "9.19.0.56", "3.12.4"), []),
        ("framework: torch==1.12", ("1.12.1", "10.2", None, "3.10.9"), []),
        ("cuda: 12.4.0, cudnn: 9.1, python: 3.10", (None, "12.4.0", "9.1.1.17", "3.10.9"), []),
        ("cuda: 12", (None, "12.8.1", None, "3.12.4"), []),
        ("framework: cupy", ("14.0.0", "13.1.0", None, "3.12.4"), []),
        ("framework: cupy, cuda: 11.2", ("13.6.0", "11.2.2", None, "3.12.4"), []),
        (
            "framework: torch==2.6, cudnn: 9.10",
            *(("2.6.0", "12.4.1", "9.10.2.21", "3.12.4"), ["overridden-pin"]),
        ),
        ("framework: tf==1.15", ("1.15.5", "10.0.130", "7.6.5.32", "3.7.12"), ["nearest-version"]),
    ],
)
def test_what_a_cell_resolves_to(lock, cell, expected, notes):
    answer = lock(cell)
    assert (stack(answer), kinds(answer)) == (expected, notes)


@pytest.mark.parametrize(
    ("cell", "runtime"),
    [
        ("framework: torch==2.8, cuda: 12.4", {"nvidia-cuda-runtime-cu12": "12.4.1.7"}),
        # This one asks for CUDA through the metapackage, which an override alone would not reach.
        ("framework: torch==2.11, cuda: 13.0", {"nvidia-cuda-runtime": "13.0.2.7"}),
    ],
)
def test_the_framework_s_pins_are_replaced_inside_a_major(lock, cell, runtime):
    answer = lock(cell)
    assert {n: v for n, v in answer["pins"].items() if "runtime" in n or "toolkit" in n} == runtime
    assert kinds(answer) == ["overridden-pin"]


def test_cupy_s_wheel_is_named_for_the_cuda_and_is_given_its_libraries(lock):
    pins = lock("framework: cupy==13.6, cuda: 11.8")["pins"]
    assert set(pins) == {
        *("python", "numpy", "cupy-cuda11x"),
        *("nvidia-cublas-cu11", "nvidia-cuda-runtime-cu11", "nvidia-cuda-nvrtc-cu11"),
        *("nvidia-cufft-cu11", "nvidia-curand-cu11"),
    }


def test_packages_are_chosen_for_the_patch_of_python_that_is_installed(server, lock):
    server.add("backport", "1.0")
    server.add("client", "1.0", ["backport; python_full_version < '3.12.3'"])
    server.add_conda("python", "3.12.1")
    for python, installed, is_needed in (("3.12", "3.12.4", False), ("3.12.1", "3.12.1", True)):
        pins = lock(f"cuda: 12.4, python: {python}, packages: [client]")["pins"]
        assert (pins["python"], "backport" in pins) == (installed, is_needed)


def test_auto_stays_within_the_driver(project, doubles, lock):
    project.use_driver(doubles())
    assert lock("framework: cupy")["resolved"]["cuda"] == "13.0.2"


def test_a_folder_that_gives_only_the_major_is_not_labelled_with_a_minor(project, lock):
    for name in ("libcudart.so.12", "libcublas.so.12"):
        project.write("", f"cuda/{name}")
    answer = lock("framework: torch==2.6, cuda: {path: cuda}")
    assert (answer["resolved"]["cuda"], kinds(answer)) == ("12", [])
    assert [name for name in answer["pins"] if "nvidia" in name] == ["nvidia-cudnn-cu12"]


def test_conda_s_cudnn_is_the_build_for_this_cuda(lock):
    files = [package["file"] for package in lock("cuda: 9.2, cudnn: 7")["entry"]["conda"]]
    assert any(file.endswith("cudnn-7.6.5.32-for92.conda") for file in files)


@pytest.mark.parametrize(
    ("cell", "reason", "advice"),
    [
        ("cuda: 12.7", "no CUDA 12.7", "12.4 or 12.8"),
        ("framework: torch==2.6, cuda: 13.0", "no build for CUDA 13.0", "CUDA 11, 12"),
        ("framework: torch==2.6, cudnn: 8.9", "no build for cuDNN 8", "use 9.1"),
        ("cuda: 12.4, cudnn: 9.5", "no cuDNN 9.5", "9.1 or 9.10"),
        ("framework: torch==2.8, python: 3.10", "no wheel for Python 3.10", "python: 3.12"),
        ("framework: torch==2.7", "no CUDA build of PyTorch 2.7", "2.6.0 or 2.8.0"),
        ("framework: torch==1.12, cuda: 10.0", "CUDA built in", "CUDA 10.2"),
        ("framework: tf==1.12", "no CUDA 9.0", "`channels:`, `cuda: {path: ...}` or an `image:`"),
        ("cuda: 12.4, packages: [nothing]", "nothing was not found", "Check its name"),
    ],
)
def test_what_cannot_be_installed_says_why_and_what_can(lock, cell, reason, advice):
    answer = lock(cell)
    assert (answer["availability"], answer["code"]) == ("unavailable", 0)
    assert reason in answer["reason"]
    assert advice in answer["advice"]


def test_an_old_toolkit_comes_from_the_user_s_own_channel(project, server):
    server.add_conda("cudatoolkit", "9.0", channel="mine")
    server.add_conda("cudnn", "7.1.2", ["cudatoolkit 9.0.*"], channel="mine")
    project.write(f"matrix: {{framework: tf==1.12}}\nchannels: [forge, {server.url}/mine]")
    assert stack(project("lock", "--json").json["cells"][0]) == ("1.12.3", "9.0", "7.1.2", "3.7.12")
    text = (project.folder / "matrix.lock").read_text()
    assert ('"channel": "mine"' in text, "127.0.0.1" in text) == (True, False)


def test_dependencies_are_as_of_the_release_and_the_user_s_packages_are_today_s(lock):
    pins = lock("framework: tf==1.15, packages: [scipy, pytest]")["pins"]
    expected = {"numpy": "1.21.0", "protobuf": "3.10.0", "scipy": "1.7.0", "pytest": "8.0.0"}
    assert pins.items() >= expected.items()
    assert lock("framework: tf==1.15, packages: [scipy==1.15]")["pins"]["numpy"] == "2.2.0"


def test_today_s_dependencies_are_used_only_with_a_note(lock, server):
    server.add("tensorflow-gpu", "1.14.0", ["pytest"], python="cp37", date="2020-06-01")
    assert "undated" in kinds(lock("framework: tf==1.14"))


def test_another_major_comes_from_pytorch_s_own_index(lock, server):
    server.add("torch", "2.7.0", python="cp312")  # a later release that has no such build
    answer = lock("framework: torch, cuda: 11.8", f"indexes: {{pytorch: {server.url}/whl}}")
    assert stack(answer) == ("2.6.0+cu118", "11.8.0", "9.1.0.70", "3.12.4")
    indexes = {wheel["name"]: wheel["index"] for wheel in answer["entry"]["wheels"]}
    assert (indexes["torch"], indexes["numpy"]) == ("pytorch", "default")


def test_a_cpu_build_is_never_given_a_cuda_label(lock, server):
    server.add("torch", "2.6.1", python="cp312")
    assert "not a CUDA build" in lock("framework: torch==2.6, cuda: 12.4")["reason"]


def test_a_private_index_is_named_in_the_lock_and_its_password_is_not(project, lock, server):
    server.password = "s3cret"
    server.add("ours", "1.0", index="private")
    url = server.url.replace("//", "//me:s3cret@")
    answer = lock("cuda: 12.4, packages: [ours]", f"indexes: {{internal: {url}/private}}")
    assert [w["index"] for w in answer["entry"]["wheels"] if w["name"] == "ours"] == ["internal"]
    assert "s3cret" not in (project.folder / "matrix.lock").read_text() + project("export", "x").out


def test_an_index_that_cannot_be_asked_is_an_error_and_never_unavailable(lock, server):
    server.password = "s3cret"
    with Server() as gone:
        pass
    wrong = server.url.replace("//", "//me:wr0ng@")
    for more, variables in [
        ("", {"UV_DEFAULT_INDEX": f"{gone.url}/simple"}),
        ("", {"UV_DEFAULT_INDEX": f"{server.url}/mistyped"}),
        ("", {"UV_OFFLINE": "1"}),
        ("", {"CONDA_CHANNEL_ALIAS": f"{server.url}/mistyped"}),
        (f"indexes: {{internal: {wrong}/private, pytorch: {server.url}/whl}}", {}),
        (f"indexes: {{pytorch: {gone.url}/whl}}", {}),
    ]:
        more = more or f"indexes: {{pytorch: {server.url}/whl}}"
        answer = lock("framework: torch==2.6, cuda: 11.8", more, **variables)
        assert (answer["availability"], answer["code"], answer["entry"]) == ("error", 3, {})
        assert "wr0ng" not in answer["reason"]


def test_pip_s_mirror_is_honoured(lock, server):
    answer = lock("cuda: 12.4", UV_DEFAULT_INDEX=None, PIP_INDEX_URL=f"{server.url}/simple")
    assert answer["pins"]["nvidia-cublas-cu12"] == "12.4.1.7"


def test_the_lock_holds_until_it_is_upgraded_or_the_request_changes(lock, server):
    assert lock("framework: cupy==13, cuda: 12.4")["resolved"]["version"] == "13.6.0"
    server.add("cupy-cuda12x", "13.7.0")
    server.requests.clear()
    assert lock("framework: cupy==13, cuda: 12.4")["resolved"]["version"] == "13.6.0"
    assert server.requests == []
    assert (
        lock("framework: cupy==13, cuda: 12.4", "", "--upgrade")["pins"]["cupy-cuda12x"] == "13.7.0"
    )
    assert lock("framework: cupy==13, cuda: 12.8")["resolved"]["cuda"] == "12.8.1"


def test_an_upgrade_that_cannot_finish_keeps_the_old_lock(lock, server):
    before = lock("cuda: 12.4")["entry"]
    after = lock("cuda: 12.4", "", "--upgrade", UV_DEFAULT_INDEX=f"{server.url}/mistyped")
    assert (after["code"], after["entry"]) == (3, before)


def test_only_adds_and_never_prunes_and_plan_writes_nothing(project, server):
    def locked():
        return list(yaml.safe_load((project.folder / "matrix.lock").read_text())["cells"])

    project.write("matrix: {cuda: [12.6, 12.7]}\nchannels: [forge]")
    assert project("plan", "--resolve").code == 0
    assert not (project.folder / "matrix.lock").exists()
    for glob in ("*12.6", "*12.7"):
        assert project("run", "--engine", "local", "--only", glob).code == 3
    assert locked() == ["cublas-cuda12.6", "cublas-cuda12.7"]
    project.write("matrix: {cuda: [12.7]}\nchannels: [forge]")
    project("lock")
    assert locked() == ["cublas-cuda12.7"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: text.rindex("      - ")], "cut short"),
        (lambda text: "<<<<<<< HEAD\n" + text, "damaged"),
        (lambda text: text.replace('"name": "numpy"', '"name": "-e ."'), "damaged"),
        (lambda text: text.replace('"channel": "forge"', '"channel": "other"'), "damaged"),
        (lambda text: text.replace("version: 1\n", "version: 2\n"), "Upgrade cuda-matrix"),
        (lambda text: text.replace("platform: linux", "platform: other"), "is for other"),
    ],
)
def test_a_lock_that_cannot_be_read_is_refused_and_left_alone(project, lock, damage, message):
    lock("cuda: 12.4")
    path = project.folder / "matrix.lock"
    path.write_text(damaged := damage(path.read_text()))
    run = project("run", "--engine", "local")
    assert (run.code, message in run.err, path.read_text()) == (2, True, damaged)
    assert project("lock", "--upgrade").code == 0


def test_init_starts_from_what_is_installed_and_the_next_versions_up(project, server, doubles):
    site = make_env(project.folder / "venv", doubles())
    (site / "jax-0.7.1.dist-info").rename(site / "torch-2.5.1+cu124.dist-info")
    assert project("init", "--python", "venv").code == 0
    cells = project("plan", "--json").json["cells"]
    assert [cell["id"] for cell in cells] == [
        "torch-2.5.1",
        "torch-2.6",
        "torch-2.11",
        "current-torch",
    ]
    assert cells[-1]["requested"]["env"] == "venv"
    project("init", "--python", "venv", "--force", UV_OFFLINE="1", MATRIX_CACHE_DIR="empty")
    assert [cell["id"] for cell in project("plan", "--json").json["cells"]][:2] == [
        "torch-2.5.1",
        "torch",
    ]


def test_a_cell_with_triton_gets_a_compiler_and_no_other_does(lock):
    layers = {
        p["name"]: p["layer"] for p in lock("cuda: 12.4, packages: [triton]")["entry"]["conda"]
    }
    assert layers == {"python": "python", "gxx": "compiler"}
    assert "gxx" not in lock("framework: torch==2.6")["pins"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("framework: cupy", {"cufft", "curand"}),
        ("framework: cupy, features: {skip: [fft]}", {"curand"}),
        ("framework: cublas", set()),
        ("framework: cublas, features: {require: [fft]}", {"cufft"}),
        # It asks through the toolkit's metapackage.
        ("framework: cublas, packages: [signals]", {"cufft"}),
    ],
)
def test_a_cell_gets_the_libraries_of_its_features_in_its_own_release(lock, cell, expected):
    pins = lock(f"cuda: 12.4, {cell}")["pins"]
    found = {name: pins.get(f"nvidia-{name}-cu12") for name in ("cufft", "curand")}
    assert {name for name, version in found.items() if version} == expected
    assert {*found.values(), None} <= {None, "12.4.1.7"}
    assert "cuda-toolkit" not in pins


def test_a_lock_is_renewed_only_when_features_change_what_is_installed(lock, project):
    lock("cuda: 12.4, framework: cupy, features: {skip: [fft]}")
    cell = "matrix: {include: [{name: x, cuda: 12.4, framework: cupy}]}\nchannels: [forge]\n"
    for skip, code in (("fft, compile", 0), ("compile", 2)):
        project.write(f"{cell}features: {{skip: [{skip}]}}")
        assert project("export", "x", "--locked").code == code


def test_a_refusal_does_not_outlive_a_corrected_index(project, server):
    server.add("ours", "1.0", index="right")
    config = "matrix: {{cuda: 12.4}}\npackages: [ours]\nchannels: [forge]\nindexes: {{own: {}}}"
    for folder, is_refused in (("wrong", True), ("right", False)):
        project.write(config.format(f"{server.url}/{folder}"))
        project("export", "*", "-o", "exported")
        assert ("unavailable" in (project.folder / "matrix.lock").read_text()) == is_refused


def test_pip_s_extra_index_hides_no_release_of_the_main_one(project, server, lock):
    server.add("torch", "2.0.1", index="extra", python="cp312")
    pip = {"PIP_INDEX_URL": f"{server.url}/simple", "PIP_EXTRA_INDEX_URL": f"{server.url}/extra"}
    own = dict.fromkeys(["UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_CONFIG_FILE"])
    answer = lock("framework: torch==2.8", **pip, **own, PIP_CONFIG_FILE="/dev/null")
    assert stack(answer)[0] == "2.8.0"


def test_cupy_on_a_runtime_image_gets_the_headers_and_no_library(lock):
    answer = lock("framework: cupy, cuda: 12.4", "base: 'r.invalid/cuda:{{ cuda }}'")
    of_cuda = {w["name"]: w["layer"] for w in answer["entry"]["wheels"] if "nvidia" in w["name"]}
    assert of_cuda == {"nvidia-cuda-runtime-cu12": "headers"}
