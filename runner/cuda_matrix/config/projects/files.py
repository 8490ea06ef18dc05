"""Finds the files in which a project declares things, the most exact first."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from cuda_matrix.catalog import frameworks
from cuda_matrix.config.projects import pip, recipes, setuptools, tables
from cuda_matrix.config.projects.found import Found

Read = Callable[[Found], None]

# Of several files of one kind only one is read: they are for other machines, or other purposes.
KINDS: dict[str, Read] = {
    r"(uv|poetry|pdm)\.lock": tables.read_lock,
    r"Pipfile\.lock": tables.read_pipfile_lock,
    r"\.python-version|runtime\.txt": recipes.read_python_version,
    r"(.*requirements?.*|reqs?|spec-file|package-list)\.(txt|in|lock|pip)": pip.read,
    r"pyproject\.toml": tables.read_pyproject,
    r"Pipfile": tables.read_pipfile,
    r"setup\.cfg": setuptools.read_cfg,
    r"setup\.py": setuptools.read_py,
    r"cog\.ya?ml": recipes.read_cog,
    r"(.*(env|conda).*)\.ya?ml": recipes.read_environment,
    r"(.*\.)?(Docker|Container)file([._-].*)?": recipes.read_dockerfile,
}
LOCKS = (tables.read_lock, tables.read_pipfile_lock)
OF_A_PACKAGE = (tables.read_pyproject, setuptools.read_cfg, setuptools.read_py)
FOLDERS = re.compile(r"docker\w*|containers?|requirements|envs?|environments?|conda|install")
ASIDE = re.compile(
    r"(?<![a-z])(cpu|mac\w*|osx|win\w*|rocm|amd|tpu|xpu|arm\w*|jetson|dev\w*|tests?|docs?|lint"
    r"|ci|optional|extras?|demo|build)(?![a-z])"
)
IMPORT = re.compile(rf"(?m)^\s*(?:from|import) ({'|'.join(frameworks.LEADING)})\b".encode())
MOST_MODULES = 300


def read(path: Path, root: Path, reader: Read) -> Found:
    found = Found(
        path, root, reader in LOCKS, reader in (recipes.read_cog, recipes.read_dockerfile)
    )
    with found.reading(found.at(), "the file"):
        reader(found)
    return found


def reader_of(path: Path) -> Read | None:
    is_named_by_folder = re.fullmatch("requirements|envs?|environments?|conda", path.parent.name)
    name = f"{path.parent.name}-{path.name}" if is_named_by_folder else path.name
    kinds = itertools.product((path.name, name), KINDS)
    return next((KINDS[k] for one, k in kinds if re.fullmatch(k, one, re.IGNORECASE)), None)


def in_folder(folder: Path) -> Iterator[tuple[Read, list[Path]]]:
    """For each kind, its files, the likeliest first."""
    inner = [sub for sub in folder.iterdir() if FOLDERS.fullmatch(sub.name) and sub.is_dir()]
    paths = [path for one in (folder, *inner) for path in one.iterdir() if path.is_file()]

    def order(path: Path) -> tuple[object, ...]:
        name = path.name.lower()
        for_gpu = re.search(r"gpu|cuda|cu\d\d", name)
        return is_aside(path), path.parent != folder, not for_gpu, ".in" in name, len(name), name

    for reader in KINDS.values():
        own = (p for p in paths if p.parent == folder or reader not in (*LOCKS, *OF_A_PACKAGE))
        if found := sorted((path for path in own if reader_of(path) is reader), key=order):
            yield reader, found


def is_aside(path: Path) -> bool:
    return bool(ASIDE.search(path.name.lower()))


def most_imported(folder: Path) -> str | None:
    """The framework that the most of its outer modules import."""
    paths = (path for depth in range(3) for path in sorted(folder.glob("[!.]*/" * depth + "*.py")))
    found = Counter[bytes]()
    for path in itertools.islice(filter(Path.is_file, paths), MOST_MODULES):
        found.update(sorted(set(IMPORT.findall(path.read_bytes()))))
    return next((name.decode() for name, _ in found.most_common(1)), None)
