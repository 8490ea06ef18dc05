"""Ranges, builds, and packages and variables as axes."""

import pytest

from cuda_matrix.config.load import load
from cuda_matrix.report.grid import grids
from cuda_matrix.support.errors import UsageError
from tests.support.results import result


@pytest.fixture
def read(tmp_path):
    def read(text, **ranges):
        (tmp_path / "matrix.yaml").write_text(text)
        return load(tmp_path / "matrix.yaml", ranges)

    return read


@pytest.mark.parametrize(
    ("matrix", "ids"),
    [
        ("framework: torch==2.7.1+cu128", ["torch-2.7.1-cuda12.8"]),
        ("framework: torch==2.7.1+cu128, cuda: [11.8, 12.8]", ["torch-2.7.1-cuda12.8"]),
        ("framework: 'tensorflow[and-cuda]==2.19'", ["tensorflow-2.19"]),
        ("framework: 'jax[cuda12]', cuda: [12.4, auto]", ["jax-cuda12.4", "jax-cuda12"]),
        ("framework: 'torch>=2.6, <2.10, jax'", ["torch-from2.6-below2.10", "jax"]),
        ("packages: {NumPy: [1.26, auto]}", ["cublas-numpy1.26", "cublas"]),
        ("variables: {A_B: [0, 1]}, exclude: {variables: {A_B: 0}}", ["cublas-a-b-1"]),
        ("packages: {six: [1.1, 1.2.3]}, exclude: {packages: {six: 1.2}}", ["cublas-six1.1"]),
        ("cuda: [11.8, 12.4], exclude: {cuda: '<12'}", ["cublas-cuda12.4"]),
    ],
)
def test_the_cells(read, matrix, ids):
    assert [cell.id for cell in read(f"matrix: {{{matrix}}}").cells] == ids


def test_values_that_differ_only_in_signs_are_two_cells(read):
    cells = read("matrix: {variables: {FLAGS: ['-a', '--a', 'a,b', '']}}").cells
    assert len({cell.id for cell in cells}) == 4


def test_a_range_is_excluded_from_by_its_releases(read):
    text = "matrix: {cudnn: '>=9.1', exclude: {cudnn: 9.2}}"
    assert read(text).ranges == {"cudnn >=9.1": None}
    known = read(text, **{"cudnn >=9.1": ["9.1", "9.2"]})
    assert [cell.id for cell in known.cells] == ["cublas-cudnn9.1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("matrix: {framework: [torch>=2.6,<2.10]}", "put quotes around a range"),
        ("matrix: {framework: torch==2.6+cpu}", "no CUDA build"),
        ("matrix: {cudnn: '>=nine'}", "not a range"),
        ("matrix: {packages: {numpy: newest}}", "not a version of numpy"),
        ("matrix: {packages: {nvidia-cudnn-cu12: 9.1}}", "axis of its own: `cudnn`"),
        ("matrix: {packages: [numpy]}", "must be a mapping"),
        ("matrix: {variables: {A B: 1}}", "cannot name a variable"),
        ("matrix: {cuda: 12, exclude: {cuda: latest}}", "cannot match `latest`"),
        ("matrix: {cuda: 12}\nproject: gone", "there is no gone"),
        ("matrix: {cuda: 12}\npackages: [-r gone.txt]", "no such file"),
        ("matrix: {cuda: 12}\nvariables: {CUDA_VISIBLE_DEVICES: 1}", "Use --gpus"),
        ("matrix: {include: [{env: x, compiler: true}]}", "cannot take `compiler`"),
    ],
)
def test_what_is_refused(read, text, message):
    with pytest.raises(UsageError, match=rf"matrix.yaml:\d: .*{message}"):
        read(text)


def test_the_grid_shows_only_the_axes_that_vary():
    asked = result("pass").requested
    results = [
        result("pass", n, requested=asked | {"axes": {"packages.numpy": n, "variables.A": "1"}})
        for n in ("1.26", "2.2")
    ]
    assert grids(results)[0].rows == ["torch 2.6 numpy=1.26", "torch 2.6 numpy=2.2"]
