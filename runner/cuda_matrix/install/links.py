"""Linking trees file by file. A link to a folder would break the libraries' search paths."""

import os
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from cuda_matrix.install.seals import sealed_entry
from cuda_matrix.model.environment import Layer
from cuda_matrix.support import workers
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest


def hard_link(source: str | Path, target: str | Path) -> None:
    """A hard link where the file system allows one, else a copy."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def link_tree(
    source: str | Path, target: str | Path, link: Callable[[str, str], None] = hard_link
) -> None:
    """Links every file of `source` into `target`, where a file that is already there stays."""
    os.makedirs(target, exist_ok=True)
    taken = set(os.listdir(target))
    with os.scandir(source) as entries:
        for entry in entries:
            there = os.path.join(target, entry.name)
            if entry.is_dir(follow_symlinks=False):
                link_tree(entry.path, there, link)
            elif entry.name in taken:
                continue
            elif entry.is_symlink() and link is hard_link:
                os.symlink(os.readlink(entry.path), there)
            else:
                link(entry.path, there)


def prefix_of(layers: Sequence[Layer], cache: Cache) -> Path:
    """The layers as one folder, in which later ones win as they do in an image."""

    def fill(draft: Path) -> None:
        with workers.MANY_FILES:
            for layer in reversed(layers):
                link_tree(layer.path, draft)

    key = digest([layer.path.name for layer in layers])
    return sealed_entry(cache, "prefixes", key, fill, is_source=False)
