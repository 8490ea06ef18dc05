"""The TOML files: pyproject.toml, Pipfile, and the locks of uv, Poetry, PDM and Pipenv."""

import json
import re
from collections.abc import Iterator
from typing import Any

from packaging.markers import Marker
from packaging.utils import canonicalize_name

from cuda_matrix.config.projects import pip
from cuda_matrix.config.projects.found import PYTHONS, Found, Rank, applies
from cuda_matrix.support.toml import tomllib

Table = dict[str, Any]
# An extra or a group that a project's GPU users install.
FOR_GPU = re.compile(r"gpu|cuda\w*|cu\d+")


def read_pyproject(found: Found) -> None:
    content = tomllib.loads(found.text)
    project, tools = content.get("project", {}), content.get("tool", {})
    poetry, uv = tools.get("poetry", {}), tools.get("uv", {})
    found.name = project.get("name") or poetry.get("name")
    found.pythons = project.get("requires-python", "")
    found.build_needs = list(content.get("build-system", {}).get("requires", ()))
    found.is_whole = bool(project or poetry) and "dependencies" not in project.get("dynamic", ())
    for text in project.get("dependencies", ()):
        _with_source(found, text, uv)
    for extra, texts in project.get("optional-dependencies", {}).items():
        needs = (found.need(text, found.near(text)) for text in texts)
        found.extras[extra] = list(filter(None, needs))
    files = tools.get("setuptools", {}).get("dynamic", {}).get("dependencies", {}).get("file", [])
    for name in [files] if isinstance(files, str) else files:
        pip.read_arguments(found, ["-r", name], found.near(name), found.path.parent)
        found.is_whole = True
    for text in uv.get("constraint-dependencies", ()):
        found.add(text, found.near(text), is_constraint=True)
    _uv_indexes(found, uv)
    if poetry:
        _poetry(found, poetry, enriches="dependencies" in project)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _sources(uv: Table, name: str) -> list[Table]:
    by_name = {canonicalize_name(key): value for key, value in uv.get("sources", {}).items()}
    sources = _listed(by_name.get(canonicalize_name(name), []))
    return [one for one in sources if "marker" not in one or applies(Marker(one["marker"]))]


def _with_source(found: Found, text: str, uv: Table) -> None:
    where = found.near(text)
    name = re.split(r"[^\w.-]", text.strip())[0]
    target = next(filter(None, map(_target, _sources(uv, name))), None)
    pip.read_arguments(found, [f"{name} @ {target}" if target else text], where, found.path.parent)


def _target(source: Table) -> str | None:
    """Where a package comes from, if that is no index, as pip writes it."""
    if "git" in source:
        url = re.sub(r"^git@([^:]+):", r"ssh://git@\1/", source["git"]).removeprefix("git+")
        revision = next((source[k] for k in ("rev", "ref", "tag", "branch") if k in source), None)
        folder = f"#subdirectory={source['subdirectory']}" if "subdirectory" in source else ""
        return f"git+{url}{f'@{revision}' if revision else ''}{folder}"
    path = source.get("path")
    return source.get("url") or source.get("file") or (path and f"./{path}".replace(".//", "/"))


def _uv_indexes(found: Found, uv: Table) -> None:
    used = {one.get("index") for name in uv.get("sources", {}) for one in _sources(uv, name)}
    for index in uv.get("index", ()):
        if index.get("name") in used or not (index.get("explicit") or index.get("default")):
            found.place("--extra-index-url", index["url"], found.near(index["url"]))
    for key in ("extra-index-url", "find-links"):
        for url in uv.get(key, ()):
            found.place(f"--{key}", url, found.near(url))


def _poetry(found: Found, poetry: Table, enriches: bool) -> None:
    """Where the standard table has the dependencies, Poetry's only says where they come from."""
    from poetry.core.factory import Factory

    places = {source["name"]: source.get("url") for source in poetry.get("source", ())}
    for name, entries in poetry.get("dependencies", {}).items():
        where = found.near(f"{name} =", name)
        if name == "python":
            found.pythons = _specifier(_span(entries))
            continue
        for entry in _listed(entries):
            table = entry if isinstance(entry, dict) else {"version": entry}
            with found.reading(where, name):
                plain = {k: v for k, v in table.items() if k not in ("git", "path", "url", "file")}
                version = _span(table.get("version", "*"))
                dependency = Factory.create_dependency(name, plain | {"version": version})
                text = dependency.to_pep_508(with_extras=False)
                if table.get("optional") or not found.need(text, where):
                    continue
                if url := places.get(table.get("source")):
                    found.place("--extra-index-url", url, where)
                if target := _target(table):
                    text = f"{name} @ {target} {''.join(text.partition(';')[1:])}".strip()
                if not enriches:
                    pip.read_arguments(found, [text], where, found.path.parent)


def _span(text: str) -> str:
    """Of `^1.0 || ^2.0`, which no specifier can say, all from its lowest to its highest."""
    from poetry.core.constraints.version import VersionRange, VersionUnion, parse_constraint

    allowed = parse_constraint(text)
    if isinstance(allowed, VersionUnion) and "|" in str(allowed):
        low, high = allowed.ranges[0], allowed.ranges[-1]
        allowed = VersionRange(low.min, high.max, low.include_min, high.include_max)
    return str(allowed)


def _specifier(text: str) -> str:
    return "" if text == "*" else "==" * text[:1].isdigit() + text


def read_pipfile(found: Found) -> None:
    content = tomllib.loads(found.text)
    _pipenv(found, content.get("packages", {}), content.get("source", ()), content)


def read_pipfile_lock(found: Found) -> None:
    content = json.loads(found.text)
    _pipenv(found, content["default"], content["_meta"].get("sources", ()), content["_meta"])


def _pipenv(found: Found, packages: Table, sources: list[Table], meta: Table) -> None:
    # The first is the default index.
    places = {source.get("name"): source["url"] for source in sources[1:]}
    for key, version in meta.get("requires", {}).items():
        found.hint("python", version, Rank.STATED, found.near(key))
    for name, entry in packages.items():
        table = entry if isinstance(entry, dict) else {"version": entry}
        where = found.near(f"{name} =", f'"{name}"')
        if url := places.get(table.get("index")):
            found.place("--extra-index-url", url, where)
        markers = [f"{k} {table[k]}" for k in ("sys_platform", "os_name") if k in table]
        marker = " and ".join([*markers, *filter(None, [table.get("markers")])])
        target, extras = _target(table), ",".join(table.get("extras", ()))
        text = name + f"[{extras}]" * bool(extras)
        text += f" @ {target}" if target else _specifier(table.get("version", "*"))
        pip.read_arguments(found, [text + f" ; {marker}" * bool(marker)], where, found.path.parent)


def read_lock(found: Found) -> None:
    """uv's, Poetry's or PDM's."""
    content = tomllib.loads(found.text)
    found.pythons = content.get("requires-python", "")
    starts = (m for m in re.finditer(r"(?m)^\[\[package\]\]", found.text))
    line, offset, packages = 2, 0, content.get("package", ())
    builds = {package["name"] for package in packages if "+cu" in package.get("version", "")}
    for package, start in zip(packages, starts, strict=False):
        line, offset = line + found.text.count("\n", offset, start.start()), start.start()
        # Beside a CUDA build, any other is for another platform or another extra.
        if package["name"] not in builds or "+cu" in package["version"]:
            for text in _locked(package):
                found.add(text, found.at(line))


def _locked(package: Table) -> Iterator[str]:
    source, name = package.get("source", {}), package["name"]
    markers = package.get("resolution-markers") or [package.get("markers")]
    # Poetry's may differ by group, and name extras, which say nothing of the version.
    plain = [m for m in markers if isinstance(m, str) and "extra" not in m]
    marker = " ; " + " or ".join(f"({one})" for one in plain) if plain == markers else ""
    if marker and all(applies(Marker(marker[2:]), (python,)) for python in PYTHONS):
        marker = ""
    if "git" in source:
        url, _, commit = source["git"].partition("#")
        folder = re.search(r"subdirectory=[^&]+", url)
        yield f"{name} @ git+{url.partition('?')[0]}@{commit}{f'#{folder[0]}' if folder else ''}"
    elif source.get("type") == "git":
        exact = {"git": source["url"], "rev": source["resolved_reference"]}
        yield f"{name} @ {_target(source | exact)}"
    elif not source or "registry" in source or source.get("type") == "legacy":
        yield f"{name}=={package['version']}{marker}"
