import textwrap

import pytest

from cuda_matrix.config.load import load
from cuda_matrix.model.cell import Check, Shape
from cuda_matrix.support.errors import UsageError


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "matrix.yaml"
        path.write_bytes(textwrap.dedent(text).lstrip("\n").encode(encoding))
        return load(path)

    return read


def ids(config):
    return [cell.id for cell in config.cells]


def test_exclude_is_a_partial_match_and_include_comes_after(read):
    config = read("""
        matrix:
          cuda: [11.8, 12.4]
          framework: [jax==0.4.30, jax, torch==2.6]
          exclude: [{cuda: 11.8, framework: jax}, {cuda: 12, framework: torch==2}]
          include: [{cuda: 9.2}, {cuda: 11.8, framework: jax}]
    """)
    assert ids(config) == [
        *("jax-0.4.30-cuda12.4", "jax-cuda12.4", "torch-2.6-cuda11.8"),
        *("cublas-cuda9.2", "jax-cuda11.8"),
    ]
    assert [cell.included for cell in config.cells] == [False, False, False, True, True]


def test_versions_stay_text(read):
    config = read("matrix: {python: [3.10], cudnn: 9.10, framework: tensorflow==2.10}")
    assert config.cells[0].requested() == {
        "framework": "tensorflow",
        "version": "2.10",
        "cuda": "auto",
        "cudnn": "9.10",
        "python": "3.10",
    }


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("framework: TensorFlow", ["tensorflow"]),
        ("framework: [pytorch, tf]", ["torch", "tensorflow"]),
        ("framework: torch 2.6", ["torch-2.6"]),
        ("framework: torch==2.6.*", ["torch-2.6"]),
        ("framework: torch == 2.6", ["torch-2.6"]),
        ("framework: tensorflow-gpu==1.15", ["tensorflow-1.15"]),
        ("cuda: cu118", ["cublas-cuda11.8"]),
        ("cuda: [v12.4, CUDA 12.4, 12.4.x]", ["cublas-cuda12.4"]),
        ("cuda: 11.8, 12.4", ["cublas-cuda11.8", "cublas-cuda12.4"]),
        ("python: [py310, Python 3.12]", ["cublas-py3.10", "cublas-py3.12"]),
        ("cuda: {path: /usr/local/cuda-13.0/}", ["cublas-cuda-usr-local-cuda-13.0"]),
    ],
)
def test_values_as_people_type_them(read, typed, expected):
    assert ids(read(f"matrix:\n  {typed}\n")) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(read, encoding):
    assert ids(read("matrix:\r\n  cuda: 12.4\r\n", encoding)) == ["cublas-cuda12.4"]


def test_text_pasted_from_a_web_page(read):
    assert ids(read("matrix:\n\xa0\xa0cuda:\xa012.4")) == ["cublas-cuda12.4"]


def test_anchors_and_merge_keys(read):
    config = read("""
        x-old: &old {cuda: 10.0, framework: tf==1.15}
        matrix:
          include: [*old, {<<: *old, cuda: 10.1}]
    """)
    assert ids(config) == ["tensorflow-1.15-cuda10.0", "tensorflow-1.15-cuda10.1"]


def test_paths_are_relative_to_the_file(read, tmp_path):
    (cell,) = read("matrix: {include: [{env: ../venv, framework: torch}]}").cells
    assert (cell.id, cell.env.path) == ("torch-env-venv", tmp_path.parent / "venv")


def test_an_include_entry_sets_its_own_packages_and_gets_its_own_id(read):
    plain, own, existing = read("""
        matrix:
          cuda: 12.4
          include: [{cuda: 12.4, packages: [pandas]}, {env: venv}]
        packages: scipy
        base: ubuntu:22.04
        checks: [{name: unit, run: pytest -q}]
    """).cells
    found = [cell.requested().get("packages") for cell in (plain, own, existing)]
    assert found == [["scipy"], ["pandas"], None]
    assert own.id.startswith(f"{plain.id}-")
    assert (existing.base, existing.checks) == (None, (Check("unit", "pytest -q", 600),))


def test_settings(read):
    config = read("""
        version: 1
        matrix: {cuda: 12.4}
        gpu: optional
        timeout: 30
        shapes: [{m: 4096, n: 4096, k: 3, batch: 8, dtype: bf16}]
    """)
    assert (config.gpu_required, config.timeout, config.jit_timeout) == (False, 30, 1800)
    assert config.shapes == (Shape(4096, 4096, 3, 8, "bfloat16"),)


def test_an_exclude_that_matches_nothing_is_a_warning(read):
    config = read("matrix:\n  cuda: 12.4\n  exclude: [{cuda: 12.5}]")
    assert config.warnings == (f"{config.path}:3: this exclude entry matches no cell.",)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "the file is empty"),
        ("- 1", 1, "must be a mapping"),
        ("matrix:\n  cdua: 12.4", 2, "Did you mean 'cuda'?"),
        ("matrix: {cuda: 12.4}\ntimout: 3", 2, "Did you mean 'timeout'?"),
        ("matrix:\ncuda: 12.4", 2, "belongs under `matrix:`"),
        ("matrix:\n  framework:\n    - cupy\n    - troch", 4, "Did you mean 'torch'?"),
        ("matrix:\n  framework: cublas==12", 2, "takes its version from CUDA"),
        ("matrix:\n  cuda: twelve", 2, "is not a cuda version"),
        ("matrix:\n  cuda: 118", 2, "there is no cuda 118"),
        ("matrix:\n  cuda: 12,4", 2, "could be one version or two"),
        ("matrix:\n  cuda: [12,4]", 2, "there is no cuda 4"),
        ("matrix:\n  cuda: []", 2, "cuda lists nothing"),
        ("matrix:\n  cuda: /usr/local/cuda", 2, "{path: /usr/local/cuda}"),
        ("matrix:\n  cuda: {pth: x}", 2, "Did you mean 'path'?"),
        ("matrix:\n  python: 2.7", 2, "need Python 3.6 or newer"),
        ("matrix:\n  cuda: 11.8\n  cuda: 12.4", 3, "'cuda' is already on line 2"),
        ("matrix:\n\tcuda: 12.4", 2, "a tab is not allowed"),
        ("matrix:\n  cuda: [12.4\ngpu: optional", 3, "not valid YAML"),
        ("matrix:\n  cuda: 12.4\n  exclude: [{cuda: 12}]", 2, "every cell is excluded"),
        ("matrix:\n  cuda: 12.4\n  exclude: [{}]", 3, "would match every cell"),
        ("matrix:\n  include:\n    - {env: a, image: b}", 3, "cannot take `image`"),
        ("matrix:\n  include:\n    - {env: a, packages: [b]}", 3, "cannot take `packages`"),
        ("matrix:\n  include:\n    - {name: ../x}", 3, "may hold up to 100 letters"),
        ("matrix:\n  include:\n    - {name: a}\n    - {name: a, cuda: 12}", 4, "the id 'a'"),
        ("matrix: {cuda: 12}\nversion: 2", 2, "Upgrade cuda-matrix"),
        ("matrix: {cuda: 12}\ngpu: optinal", 2, "Did you mean 'optional'?"),
        ("matrix: {cuda: 12}\ntimeout: nan", 2, "a number of seconds above 0"),
        ("matrix: {cuda: 12}\npackages: ['-e .']", 2, "is no package"),
        ("matrix: {cuda: 12}\npackages: [nvidia-cudnn-cu12]", 2, "would change the cell's label"),
        ("matrix: {cuda: 12}\nbase: 'a:{{ cdua }}'", 2, "Did you mean 'cuda'?"),
        ("matrix: {cuda: 12}\nbase: 'a:{{ cuda.__class__ }}'", 2, "unsafe"),
        ("matrix: {cuda: 12}\nbase: 'a; RUN b'", 2, "does not give an image's name"),
        ("matrix: {cuda: 12}\ntemplate: gone.j2", 2, "there is no file"),
        ("matrix: {cuda: 12}\nshapes: [{m: 1, n: 2}]", 2, "needs the key 'k'"),
        ("matrix: {cuda: 12}\nshapes: [{m: 0, n: 2, k: 3}]", 2, "m must be a whole number"),
        ("matrix: {cuda: 12}\nchecks: [{name: a}]", 2, "needs the key 'run'"),
        ("matrix: {cuda: 12}\nindexes: {a: example.org}", 2, "must be a URL"),
    ],
)
def test_errors_name_the_file_the_line_and_the_cause(read, tmp_path, text, line, message):
    with pytest.raises(UsageError) as error:
        read(text)
    assert str(error.value).startswith(f"{tmp_path / 'matrix.yaml'}:{line}: ")
    assert message in str(error.value)


def test_an_error_in_a_template_names_its_own_line(read, tmp_path):
    (tmp_path / "my.j2").write_text("FROM {{ parent }}\nRUN echo {{ framwork }}\n")
    with pytest.raises(UsageError, match=r"my\.j2:2: .*Did you mean 'framework'"):
        read("matrix: {cuda: 12}\ntemplate: my.j2")


def test_input_that_is_too_large_is_refused(read):
    aliases = "".join(f"x-{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    many = [f"12.{n}" for n in range(400)]
    for text, message in [
        (f"x-0: &a0 [1]\n{aliases}", "aliases expand"),
        ("matrix: &a [*a]", "holds itself"),
        ("#" * 1_000_001, "larger than 1 MB"),
        (f"matrix: {{cuda: {many}, cudnn: {many}}}", "160,000 cells"),
    ]:
        with pytest.raises(UsageError, match=message):
            read(text)
