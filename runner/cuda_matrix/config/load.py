"""Reads and checks a configuration file."""

from pathlib import Path
from typing import Any

from cuda_matrix.config import cluster, document, expand, settings, values
from cuda_matrix.config.document import Node
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config, Expectation
from cuda_matrix.support.errors import UsageError

FORMAT_VERSION = "1"
KEYS = [
    *("version", "matrix", "gpu", "timeout", "jit_timeout", "base", "template"),
    *("channels", "indexes", "packages", "shapes", "checks", "expect", "registry", "kubernetes"),
]


def load(path: Path) -> Config:
    if not path.exists():
        raise UsageError(f"there is no {path}. {_instead(path)}")
    root = document.read(path)
    for key, node in root.fields("the file").items():
        if key in (*expand.AXES, "include", "exclude"):
            raise node.error(f"'{key}' belongs under `matrix:`. Indent it there.")
    keys = root.fields("the file", KEYS, required=["matrix"])
    if "version" in keys and keys["version"].text("version") != FORMAT_VERSION:
        raise keys["version"].error(
            f"this release reads version {FORMAT_VERSION} of the format, not "
            f"'{keys['version'].text('version')}'. Upgrade cuda-matrix, or correct the number."
        )
    common = Cell(
        base=settings.base(keys["base"]) if "base" in keys else None,
        packages=settings.packages(keys["packages"]) if "packages" in keys else (),
        checks=settings.checks(keys["checks"]) if "checks" in keys else (),
    )
    warnings: list[str] = []
    cells = expand.expand(keys["matrix"], common, warnings)
    return Config(path=path, cells=cells, warnings=tuple(warnings), **_options(keys))


def _options(keys: dict[str, Node]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if "gpu" in keys:
        need = values.choice(keys["gpu"], "gpu", ["required", "optional"])
        options["gpu_required"] = need == "required"
    for key in ("timeout", "jit_timeout"):
        if key in keys:
            options[key] = values.seconds(keys[key], key)
    if "template" in keys:
        options["template"] = settings.template(keys["template"])
        options["template_folder"] = values.place(keys["template"], "template").path.parent
    for key, parse in (
        ("channels", settings.channels),
        ("indexes", settings.indexes),
        ("shapes", settings.shapes),
        ("expect", _expectations),
        ("registry", settings.registry),
        ("kubernetes", cluster.cluster),
    ):
        if key in keys:
            options[key] = parse(keys[key])
    return options


def _expectations(node: Node) -> tuple[Expectation, ...]:
    found = []
    for item in node.items():
        keys = item.fields("an expect entry", ["match", "verdict", "why"], required=["match"])
        verdict = "fail"
        if "verdict" in keys:
            verdict = values.choice(keys["verdict"], "verdict", ["fail", "unavailable"])
        why = keys["why"].text("why") if "why" in keys else ""
        found.append(Expectation(expand.match(keys["match"], "match"), verdict, why))
    return tuple(found)


def _instead(path: Path) -> str:
    for suffix in (".yaml", ".yml"):
        if path.name and path.with_suffix(suffix).is_file():
            return f"Did you mean -c {path.with_suffix(suffix)}?"
    return "Write one with `matrix init`, or name another with -c FILE."
