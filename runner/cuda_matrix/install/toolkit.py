"""Makes nvcc and NVIDIA's wheels into one toolkit, laid out as build scripts expect."""

import os
import re
from dataclasses import replace
from pathlib import Path

from cuda_matrix.install.layers import Installer
from cuda_matrix.model.environment import Environment
from cuda_matrix.support.hashing import digest

HOME = "toolkit"


def joined(environment: Environment, installer: Installer) -> Environment:
    """Unchanged if it has no nvcc of ours."""
    layers = [layer.path for layer in environment.layers]
    found = [(path, layer) for layer in layers for path in layer.glob("targets/*/include")]
    if not found:
        return environment
    ((headers, own),) = found
    target = headers.parent.relative_to(own)

    def fill(draft: Path) -> None:
        links = {Path(HOME, name): Path(name) for name in ("bin", "nvvm")}
        links |= {Path(HOME, "include"): target / "include", Path(HOME, "lib64"): target / "lib"}
        for layer in layers:
            for path in sorted(layer.glob("lib/python*/site-packages/nvidia/*/*/*")):
                for name in _names(path):
                    if not os.path.lexists(own / target / name):
                        links.setdefault(target / name, path.relative_to(layer))
        for link, source in links.items():
            (draft / link).parent.mkdir(parents=True, exist_ok=True)
            (draft / link).symlink_to(os.path.relpath(source, link.parent))

    layer = installer.made("the toolkit's links", digest(HOME, [x.name for x in layers]), fill)
    return replace(environment, layers=(*environment.layers, layer), cuda_home=HOME)


def _names(path: Path) -> list[str]:
    """The linker wants a library without its version, which no wheel has."""
    if path.parent.name == "include" and not path.name.startswith("__"):
        return [f"include/{path.name}"]
    match = re.match(r"lib.*\.(so|a)", path.name) if path.parent.name == "lib" else None
    return [f"lib/{path.name}", f"lib/{match[0]}"] if match else []
