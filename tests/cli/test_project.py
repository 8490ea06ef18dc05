"""A project's pins, ranges and the vendor's builds, with the real uv and an index on loopback."""

import pytest
import yaml

from tests.support.index import Server, own, stock

PINNED = """
torch==2.6.0
torchvision==0.21.0
sympy==1.13.1
scipy==1.7.0
nvidia-cublas-cu12==12.4.1.7
"""


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        stock(server)
        for page in ("/simple/torch/", "/whl/cu118/torch/"):
            del server.pages[page]
        for version, vision, cuda, sympy in [
            ("2.6.0", "0.21.0", "12.4.1", "==1.13.1"),
            ("2.7.0", "0.22.0", "12.4.1", ">=1.13.3"),
            ("2.7.1", "0.22.1", "12.4.1", ">=1.13.3"),
            ("2.7.1+cu128", "0.22.1+cu128", "12.8.1", ">=1.13.3"),
        ]:
            place = {"index": "whl/cu128" if "+" in version else "simple", "date": "2025-06-01"}
            for python in ("cp310", "cp312"):
                needs = [*own(cuda, "9.1.0.70"), f"sympy{sympy}"]
                server.add("torch", version, needs, python=python, **place)
            server.add("torchvision", vision, [f"torch=={version.partition('+')[0]}"], **place)
        for version in ("1.13.1", "1.14.0"):
            server.add("sympy", version)
        server.add("serving", "0.2.5", ["torch>=2"], date="2023-01-01")
        server.add("serving", "0.10.0", ["torch==2.7.1", "numpy<2"], date="2025-07-01")
        for version in ("2.6.0", "2.11.0"):
            server.add("torchaudio", version)
        server.add("models", "1.0", ["torchvision"])
        server.add("legacy", "1.0", ["scipy<1.8"])
        server.add("narrow", "1.0", python="cp312")
        server.add("above-narrow", "1.0", ["narrow"])
        server.add("private", "1.0", index="theirs")
        yield server


@pytest.fixture
def lock(project, server):
    project.variables["LD_LIBRARY_PATH"] = str(project.write("", "no-driver/libcuda.so.1").parent)
    server.serve(project)

    def lock(matrix, more="", requirements=None, *arguments):
        if requirements is not None:
            more += "\nproject: requirements.txt"
            project.write(requirements, "requirements.txt")
        project.write(f"matrix: {{{matrix}}}\nchannels: [forge]\n{more}")
        project("lock", *arguments)
        entries = yaml.safe_load((project.folder / "matrix.lock").read_text())["cells"]
        for entry in entries.values():
            entry["pins"] = {wheel["name"]: wheel["version"] for wheel in entry.get("wheels", ())}
            entry["notes"] = {note["kind"]: note["text"] for note in entry.get("notes", ())}
        return entries

    return lock


def pins(entry, *names):
    return [entry["pins"].get(name) for name in names]


def test_an_axis_frees_what_is_tied_to_it_and_nothing_else(lock):
    cells = lock("framework: [torch, torch==2.7]", "", PINNED)
    names = ("torch", "torchvision", "sympy", "scipy")
    assert pins(cells["torch-2.6.0"], *names) == ["2.6.0", "0.21.0", "1.13.1", "1.7.0"]
    assert pins(cells["torch-2.7"], *names) == ["2.7.1", "0.22.1", "1.14.0", "1.7.0"]
    assert cells["torch-2.6.0"]["notes"] == {}
    assert cells["torch-2.7"]["notes"]["moved"].endswith(
        "torch 2.6.0 → 2.7.1, torchvision 0.21.0 → 0.22.1, sympy 1.13.1 → 1.14.0"
    )


def test_a_package_s_axis_overrides_its_pin(lock):
    (cell,) = lock("packages: {scipy: 1.15, nvidia-cublas-cu12: 12.8}", "", PINNED).values()
    assert pins(cell, "torch", "scipy", "nvidia-cublas-cu12") == ["2.6.0", "1.15.0", "12.8.1.7"]
    assert pins(cell, "nvidia-cuda-runtime-cu12") == ["12.4.1.7"]


def test_a_framework_that_is_not_pinned_is_the_one_that_pip_would_give(lock):
    assert lock("framework: torch", "", "torchvision==0.22.0")["torch"]["version"] == "2.7.0"


def test_a_companion_that_names_no_framework_is_still_the_one_for_it(lock):
    cells = lock("framework: torch==2.6", "packages: [torchaudio]")
    assert pins(cells["torch-2.6"], "torchaudio") == ["2.6.0"]


def test_the_project_s_own_parts_of_cuda_stay_with_its_cuda(lock):
    own = "cupy-cuda12x==13.6.0\nnvidia-cuda-runtime-cu12==12.4.0.7\nnvidia-cublas-cu12==12.4.0.7"
    cells = lock("cuda: [auto, 12.8]", "features: {skip: [linalg, sparse]}", own)
    assert [pins(cell, "nvidia-cublas-cu12") for cell in cells.values()] == [
        ["12.4.0.7"],
        ["12.8.1.7"],
    ]


@pytest.mark.parametrize("requirement", ["narrow==1.0", "above-narrow"])
def test_the_python_is_one_that_the_pins_have_wheels_for(lock, requirement):
    assert lock("framework: torch==2.7", "", requirement)["torch-2.7"]["python"] == "3.12.4"
    assert lock("framework: torch==2.7", "", "sympy")["torch-2.7"]["python"] == "3.10.9"


def test_a_bare_requirement_gets_the_newest_that_suits_or_says_that_it_fell_back(lock):
    cells = lock("framework: [torch==2.7.1, torch==2.7.0]", "packages: [serving]")
    assert (pins(cells["torch-2.7.1"], "serving"), cells["torch-2.7.1"]["notes"]) == (
        ["0.10.0"],
        {},
    )
    assert "serving is only 0.2.5" in cells["torch-2.7.0"]["notes"]["fell-back"]


@pytest.mark.parametrize(
    ("requirements", "packages", "start"),
    [
        (
            "sympy\nlegacy",
            "scipy>=1.15",
            "legacy (requirements.txt:2) and scipy>=1.15 (matrix.yaml:3)",
        ),
        ("sympy", "serving==0.10.0", "PyTorch 2.6.0 on Python 3.12 (matrix.yaml:1) and serving=="),
        ("sympy\n\nabsent==1", "pytest", "absent==1 (requirements.txt:3) cannot be installed"),
    ],
)
def test_a_conflict_names_its_lines(lock, requirements, packages, start):
    cells = lock("framework: torch==2.6, python: 3.12", f"packages: ['{packages}']", requirements)
    assert cells["torch-2.6-py3.12"]["unavailable"].startswith(start)


def test_a_changed_file_is_resolved_again_and_refused_when_locked(project, lock):
    project.write("scipy", "more.txt")
    lock("framework: torch==2.6", "packages: [-r more.txt]")
    project.write("scipy==1.7.0", "more.txt")
    assert project("export", "*", "--locked").code == 2
    assert "scipy==1.7.0" in project("export", "*").out


def test_a_file_s_own_index_is_asked(lock, server):
    cells = lock("framework: torch==2.6", "", f"--extra-index-url {server.url}/theirs\nprivate")
    assert pins(cells["torch-2.6"], "private") == ["1.0"]


def test_what_only_conda_has_is_left_out_and_named(project, lock):
    project.write("dependencies: [pytorch=2.6.0, scipy=1.7.9, onlyconda]", "environment.yml")
    (cell,) = lock("python: 3.12", "project: environment.yml").values()
    assert pins(cell, "scipy", "onlyconda") == ["1.15.0", None]
    assert all(name in cell["notes"]["not-on-index"] for name in ("scipy==1.7.9", "onlyconda"))


def test_the_vendor_s_build_and_its_companions(lock, server):
    more = f"indexes: {{pytorch: {server.url}/whl}}\npackages: [models]"
    (cell,) = lock("framework: torch==2.7.1, cuda: 12.8", more).values()
    assert (pins(cell, "torch", "torchvision"), cell["notes"]) == (
        ["2.7.1+cu128", "0.22.1+cu128"],
        {},
    )


def test_libraries_are_swapped_where_that_build_is_out_of_reach(lock, server):
    more = f"indexes: {{pytorch: {server.url}/gone}}"
    (cell,) = lock("framework: torch==2.7.1+cu128", more).values()
    assert (cell["version"], cell["cuda"]) == ("2.7.1", "12.8.1")
    assert [*cell["notes"]] == ["not-vendor-build", "overridden-pin"]


@pytest.mark.parametrize(
    ("matrix", "ids"),
    [
        ("framework: 'torch>=2.6,<2.8'", ["torch-2.6", "torch-2.7"]),
        ("framework: 'torch>2.6,<2.7.1'", ["torch-2.7.0"]),
        ("framework: torch==latest", ["torch-2.7"]),
        (
            "cuda: 12.4, cudnn: '>=9.1,<9.11'",
            ["cublas-cuda12.4-cudnn9.1", "cublas-cuda12.4-cudnn9.10"],
        ),
        ("cuda: '>=11,<12.5'", ["cublas-cuda11.2", "cublas-cuda11.8", "cublas-cuda12.4"]),
        ("cuda: 12.4, packages: {scipy: latest}", ["cublas-cuda12.4-scipy1.15"]),
    ],
)
def test_a_range_is_the_newest_patch_of_each_minor(lock, matrix, ids):
    assert list(lock(matrix)) == ids


def test_a_range_is_kept_in_the_lock_until_an_upgrade(project, lock, server):
    def planned():
        run = project("plan", "--json", UV_DEFAULT_INDEX="http://127.0.0.1:1")
        return [cell["id"].rpartition("-")[2] for cell in run.json["cells"]], "expands" in run.err

    server.add("moving", "1.0")
    matrix = "cuda: 12.4, packages: {moving: latest}"
    project.write(f"matrix: {{{matrix}}}")
    assert (planned(), project("run", "--locked").code) == ((["movinglatest"], True), 2)
    lock(matrix)
    server.add("moving", "1.1")
    lock(matrix)
    assert planned() == (["moving1.0"], False)
    lock(matrix, "", None, "--upgrade")
    assert planned() == (["moving1.1"], False)


def test_the_compiler_suits_the_cuda(lock, server):
    for name, version in [("cuda-nvcc-impl", "12.4.131"), ("ninja", "1"), ("make", "4")]:
        server.add_conda(name, version)
    cells = lock("cuda: [11.8, 12.4, 12.8]", "compiler: true")
    assert cells["cublas-cuda11.8"]["unavailable"] == "The channels have no nvcc for CUDA 11.8."
    assert {"gxx", "cuda-nvcc-impl"} <= {p["name"] for p in cells["cublas-cuda12.4"]["conda"]}
    assert [*cells["cublas-cuda12.8"]["notes"]] == ["nearest-version"]
