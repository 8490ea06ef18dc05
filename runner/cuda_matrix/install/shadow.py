"""Swaps libraries in an `env:` without touching it.

A search path cannot do that: frameworks find their libraries relative to their own files, and
cuDNN then mixes two releases. So the environment is mirrored as a virtual environment of links,
in which each swapped family is replaced wherever it lay.
"""

import os
from pathlib import Path

from cuda_matrix.catalog import libraries
from cuda_matrix.catalog.frameworks import Framework
from cuda_matrix.install import scripts
from cuda_matrix.install.folders import LIBRARY_FOLDER, FolderLayers
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.install.links import link_tree
from cuda_matrix.model.environment import Layer
from cuda_matrix.support import versions
from cuda_matrix.support.cache import Cache


def layer(
    python: Interpreter, framework: Framework, taken: FolderLayers, cache: Cache, key: str
) -> Layer:
    def fill(draft: Path) -> None:
        _interpreter(python, draft)
        site = draft / f"lib/python{versions.minor(python.version)}/site-packages"
        site.mkdir(parents=True)
        for folder in map(Path, python.path):
            if folder.name in ("site-packages", "dist-packages"):
                _mirror(folder, site, file_by_file=("nvidia", *framework.folders))
        # A conda environment keeps its libraries here, and its packages reach them by `../../..`.
        if Path(python.prefix, "conda-meta").is_dir():
            for library in Path(python.prefix).glob("lib/*.so*"):
                (draft / "lib" / library.name).symlink_to(library)
        _swap(draft, taken)

    return Layer("the environment's links", cache.entry("layers", key, fill))


def _interpreter(python: Interpreter, draft: Path) -> None:
    real = Path(python.executable).resolve()
    (draft / "pyvenv.cfg").write_text(
        f"home = {real.parent}\ninclude-system-site-packages = false\n", encoding="utf-8"
    )
    (draft / "bin").mkdir()
    for name in ("python", "python3", f"python{versions.minor(python.version)}"):
        (draft / "bin" / name).symlink_to(real)
    # Its scripts name the real environment's Python, which would undo the swap.
    for script in Path(python.prefix).glob("bin/*"):
        target = draft / "bin" / script.name
        if not target.is_symlink() and os.access(script, os.R_OK):
            scripts.relocate(script, target)


def _mirror(source: Path, site: Path, file_by_file: tuple[str, ...]) -> None:
    for entry in source.iterdir():
        target = site / entry.name
        if entry.name in file_by_file and entry.is_dir():
            link_tree(entry, target, link=os.symlink)
        elif not os.path.lexists(target):
            target.symlink_to(entry)


def _swap(draft: Path, taken: FolderLayers) -> None:
    replacements = [path.name for x in taken.layers for path in (x.path / LIBRARY_FOLDER).iterdir()]
    for folder, _, names in os.walk(draft):
        here = {name: libraries.family_of_file(name) for name in names}
        swapped = {family for family in here.values() if family in taken.families}
        for name in (name for name, family in here.items() if family in swapped):
            os.unlink(os.path.join(folder, name))
        for name in replacements if swapped else ():
            if libraries.family_of_file(name) in swapped:
                way = os.path.relpath(draft / LIBRARY_FOLDER / name, folder)
                os.symlink(way, os.path.join(folder, name))
