"""Reading what projects declare. The files are made up, each after a form that people use."""

import json
import textwrap

import pytest

from cuda_matrix import api
from cuda_matrix.config.load import load
from cuda_matrix.config.projects import combine

VENDOR = "https://wheels.example.org/whl"
UV_LOCK = """
requires-python = "==3.11.*"
[[package]]
name = "torch"
version = "2.7.1"
source = { registry = "x" }
resolution-markers = ["sys_platform == 'darwin'"]
[[package]]
name = "torch"
version = "2.7.1+cu128"
source = { registry = "x" }
[[package]]
name = "sympy"
version = "1.14.0"
source = { registry = "x" }
[[package]]
name = "app"
source = { virtual = "." }
"""
# The files, and then the framework, its version, CUDA and Python, and the packages.
CASES = {
    "nested requirements": (
        {
            "requirements.txt": f"""
                -r base/common.txt  # and a comment
                -c pins.txt
                --extra-index-url {VENDOR}/cu121
                Torch == 2.3.1 \\
                    --hash=sha256:00
                pywin32==306; sys_platform == 'win32'
            """,
            "base/common.txt": """
                -r ../requirements.txt
                scipy>=1.9
                -egit+https://example.org/a/b.git@v1
            """,
            "pins.txt": "pillow==10.0.0",
        },
        ("torch", "2.3.1", "12.1", None),
        {"scipy": ">=1.9", "b": "@ git+https://example.org/a/b.git@v1"},
    ),
    "a frozen conda environment": (
        {
            "requirements.txt": """
                numpy @ file:///croot/numpy_1/work/dist/numpy-1.26.4-cp39-cp39-linux_x86_64.whl
                six @ file:///tmp/build/80754af9/six_1/work
                nvidia-cuda-runtime-cu12==12.3.101
                tensorflow==2.16.1
            """
        },
        ("tensorflow", "2.16.1", "12.3", "3.9"),
        {"numpy": "==1.26.4", "six": ""},
    ),
    "a wheel by its URL": (
        {"requirements.txt": f"{VENDOR}/torch-2.2.0%2Bcu118-cp310-cp310-linux_x86_64.whl"},
        ("torch", "2.2.0", "11.8", "3.10"),
        {},
    ),
    "a pin for each Python": (
        {
            "requirements.txt": """
                jax==0.4.13; python_version<'3.9'
                jax==0.4.30; python_version>='3.9'
            """,
            ".python-version": "3.8.18",
        },
        ("jax", "0.4.13", None, "3.8"),
        {},
    ),
    "uv": (
        {"pyproject.toml": '[project]\nname = "app"\ndependencies = ["torch"]', "uv.lock": UV_LOCK},
        ("torch", "2.7.1", "12.8", "3.11"),
        {},
    ),
    "a build in each extra": (
        {
            "pyproject.toml": """
                [project]
                dependencies = ["rich"]
                optional-dependencies = {cpu = ["jax==0.6.0"], gpu = ["jax[cuda12]==0.6.2"]}
            """
        },
        ("jax", "0.6.2", "12", None),
        {"rich": ""},
    ),
    "Poetry": (
        {
            "pyproject.toml": f"""
                [tool.poetry.dependencies]
                python = "~3.10"
                torch = [
                  {{version = "2.0.0", platform = "darwin"}},
                  {{version = "2.1.0", platform = "linux", source = "gpu"}},
                ]
                einops = "^0.6 || ^0.7"
                extra = {{version = "*", optional = true}}
                [[tool.poetry.source]]
                name = "gpu"
                url = "{VENDOR}/cu118"
            """
        },
        ("torch", "2.1.0", "11.8", "3.10"),
        {"einops": "<0.8,>=0.6"},
    ),
    "Pipenv": (
        {
            "Pipfile": """
                packages = {cupy-cuda117 = "*", rich = "*"}
                requires = {python_version = "3.9"}
            """,
            "Pipfile.lock": json.dumps(
                {"_meta": {}, "default": {"cupy-cuda117": {"version": "==10.6.0"}}}
            ),
        },
        ("cupy", "10.6.0", "11.7", "3.9"),
        {"rich": ""},
    ),
    "setup.cfg": (
        {"setup.cfg": "[options]\ninstall_requires =\n  tensorflow~=2.9  # why\n  h5py"},
        ("tensorflow", None, None, None),
        {"h5py": ""},
    ),
    "setup.py": (
        {
            "setup.py": """
                import setuptools
                CORE = ["torch==1.13.1"]
                raise SystemExit("never run")
                setuptools.setup(name="app", install_requires=CORE + ["tqdm"])
            """
        },
        ("torch", "1.13.1", None, None),
        {"tqdm": ""},
    ),
    "environment.yml": (
        {
            "environment.yml": """
                dependencies:
                  - python=3.10.4
                  - pytorch::pytorch=2.1
                  - pytorch-cuda=12.1
                  - ffmpeg
                  - opencv>=4
                  - pip: [timm==0.9.2]
            """
        },
        ("torch", "2.1", "12.1", "3.10"),
        {"opencv-python-headless": ">=4", "timm": "==0.9.2"},
    ),
    "conda list --export": (
        {
            "spec-file.txt": """
                # platform: linux-64
                pytorch=1.12.1=py3.9_cuda11.3_cudnn8.3.2_0
                gmp=6.2.1=h295c915_3
                giflib=5.2.1=h5eee18b_3
                scipy=1.9.3=py39h14f4228_0
            """
        },
        ("torch", "1.12.1", "11.3", "3.9"),
        {"scipy": "==1.9.3"},
    ),
    "cog.yaml": (
        {
            "cog.yaml": "build: {cuda: 11.8, python_version: 3.10, python_requirements: pins.txt}",
            "pins.txt": "torch==2.0.1",
        },
        ("torch", "2.0.1", "11.8", "3.10"),
        {},
    ),
    "a Dockerfile": (
        {
            "docker/Dockerfile": """
                ARG TAG=12.2.2
                FROM --platform=linux/amd64 nvidia/cuda:${TAG}-base-ubuntu22.04 AS base
                ENV JAX 0.4.28
                RUN apt-get install -y python3.11 && \\
                    python3 -m pip install --no-cache-dir "jax[cuda12]==$JAX" optax; echo done
            """
        },
        ("jax", "0.4.28", "12.2", "3.11"),
        {"optax": ""},
    ),
    "a Dockerfile's other ways": (
        {
            "Dockerfile": """
                FROM python:3.10-slim
                RUN pip install torch==2.0.1 "scipy>1" > /dev/null 2>&1
                RUN ["pip", "install", "einops==0.7.0"]
                RUN <<EOT
                # models
                uv pip install --system timm
                EOT
                RUN echo it's done
            """
        },
        ("torch", "2.0.1", None, "3.10"),
        {"scipy": ">1", "einops": "==0.7.0", "timm": ""},
    ),
    "a CPU build beside the framework": (
        {"requirements.txt": "torch==2.3.0+cpu\ntensorflow==2.16.*\nnvidia-cuda-nvcc==13.0"},
        ("tensorflow", "2.16", "13.0", None),
        {"torch": "==2.3.0+cpu"},
    ),
    "an outdated Dockerfile": (
        {"requirements.txt": "torch==2.4.0", "Dockerfile": "RUN pip install torch==1.12.1+cu116"},
        ("torch", "2.4.0", None, None),
        {},
    ),
    "a framework's image": (
        {"Dockerfile": "FROM pytorch/pytorch:2.4.1-cuda12.4-cudnn9-devel"},
        ("torch", "2.4.1", "12.4", None),
        {},
    ),
    "only imports": ({"model/net.py": "import torch.nn"}, ("torch", None, None, None), {}),
    "what brings a framework": (
        {"requirements.txt": "flax\nnumpy"},
        ("jax", None, None, None),
        {"flax": "", "numpy": ""},
    ),
}
SAVED = {
    "plain": lambda text: text.encode(),
    "mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


def lay_out(folder, files, save=str.encode):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(save(textwrap.dedent(text)))
    return folder


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("case", CASES)
def test_what_is_read(tmp_path, case, saved):
    files, stack, packages = CASES[case]
    # Python itself takes no source in UTF-16.
    save = SAVED["plain" if case == "only imports" else saved]
    found = api.read_project(lay_out(tmp_path, files, save))
    assert (found.framework, found.version, found.cuda, found.python) == stack
    assert (found.packages, found.unread) == (packages, [])


def test_a_lock_wins_and_says_so(tmp_path):
    found = api.read_project(
        lay_out(tmp_path, {"uv.lock": UV_LOCK, "requirements.txt": "torch==2.1"})
    )
    assert found.remarks == [
        "torch==2.7.1+cu128 (uv.lock:9) wins over torch==2.1 (requirements.txt:1)."
    ]


def test_a_lock_s_other_pins_only_constrain(tmp_path):
    needs = combine.read(lay_out(tmp_path, CASES["uv"][0]), ".").needs
    assert {need.name: need.is_constraint for need in needs} == {"torch": False, "sympy": True}


@pytest.mark.parametrize(
    ("name", "text", "where"),
    [
        ("requirements.txt", "torch\nnumpy = = 1", "requirements.txt:2"),
        ("requirements.txt", "-r gone.txt", "requirements.txt:1"),
        (
            "requirements.txt",
            "-r https://me:hunter2hunter2@example.org/r.txt",
            "requirements.txt:1",
        ),
        ("requirements.txt", "./vendor/gone", "requirements.txt:1"),
        ("pyproject.toml", "[project", "pyproject.toml"),
        ("pyproject.toml", "project = 3", "pyproject.toml"),
        ("setup.py", "print 'old'", "setup.py"),
        ("setup.py", "\nsetup(install_requires=compute())", "setup.py:2"),
        ("setup.py", "R = []\nR.append('x')\nsetup(install_requires=R)", "setup.py:3"),
        ("setup.cfg", "no section", "setup.cfg"),
        ("environment.yml", "dependencies: [", "environment.yml:1"),
        ("Dockerfile", "FROM x\nRUN pip install torch==$V", "Dockerfile:2"),
        ("Pipfile.lock", "{", "Pipfile.lock"),
    ],
)
def test_what_cannot_be_read_is_listed(tmp_path, name, text, where):
    (line,) = api.read_project(lay_out(tmp_path, {name: text})).unread
    assert (line.startswith(f"{where}: "), "hunter2" in line) == (True, False)


def started(tmp_path, files):
    return load(api.init(lay_out(tmp_path, files) / "matrix.yaml"), {"torch latest": ["2.9"]})


def test_init_gives_the_project_as_it_is_and_two_upgrades(tmp_path):
    files = {"requirements.txt": "torch==1.13.1+cu116", ".python-version": "3.9"}
    ids = [cell.id for cell in started(tmp_path, files).cells]
    assert ids == ["torch-1.13.1-cuda11.6-py3.9", "torch-2.0", "torch-2.9"]
    assert "1.13.1" not in (tmp_path / "matrix.yaml").read_text().replace("pinned: 1.13.1", "")


@pytest.mark.parametrize(
    ("pin", "ids"),
    [
        ("torch==2.1.2+cu118", ["torch-2.1.2-cuda11.8", "torch-2.2-cuda11.8", "torch-2.9"]),
        ("jax[cuda12]==0.6.2", ["jax-0.6.2-cuda12", "jax-0.7-cuda12", "jax-latest"]),
    ],
)
def test_an_upgrade_stays_on_the_project_s_cuda_while_the_vendor_builds_for_it(tmp_path, pin, ids):
    assert [cell.id for cell in started(tmp_path, {"requirements.txt": pin}).cells] == ids


def test_init_builds_an_extension_and_runs_its_tests(tmp_path):
    script = "from torch.utils.cpp_extension import CUDAExtension\nsetup(name='fast')"
    cell = started(tmp_path, {"setup.py": script, "tests/test_it.py": ""}).cells[0]
    assert (cell.compiler, [entry.text for entry in cell.packages]) == (True, [".", "pytest"])
    assert [check.run.split()[::4] for check in cell.checks] == [["pytest", "tests"]]


def test_init_with_json_writes_nothing(project):
    project.write("tensorflow-gpu==1.15", "requirements.txt")
    assert project("init", "--json").json["version"] == "1.15"
    assert [path.name for path in project.folder.iterdir()] == ["requirements.txt"]
    assert (project("init", "gone").code, project("init", "gone", "--json").code) == (2, 2)
