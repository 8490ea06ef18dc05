"""One project out of all that its files declare."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from cuda_matrix.catalog import frameworks
from cuda_matrix.config.projects import files, local, pip, recipes, tables
from cuda_matrix.config.projects.found import PYTHONS, Found, Hint, applies
from cuda_matrix.model.cell import TITLES
from cuda_matrix.model.project import Need, Project
from cuda_matrix.support import versions
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import counted


def read(path: Path, text: str) -> Project:
    """`path` is a folder or one of its files, and `text` is how the user named it."""
    root = path if path.is_dir() else path.parent
    try:
        sources, remarks = sources_of(path, root)
    except OSError as error:
        raise UsageError(f"cannot read {text}: {error.strerror}.") from error
    needs = tuple(local.with_dependencies(_merged(sources, remarks), root, {root}))
    hints = [(n, hint) for n, source in enumerate(sources) for hint in _standing(source, needs)]
    ordered = [hint for _, hint in sorted(hints, key=lambda pair: (pair[1].rank, pair[0]))]
    pythons = next((_valid(source.pythons) for source in sources if source.pythons), "")
    stack = _stack(
        [h for h in ordered if h.axis != "python" or allows(pythons, h.version)], remarks
    )
    allowed = [python for python in PYTHONS if allows(pythons, python)]
    python = stack["python"].version if stack["python"] else None
    python = python or (allowed[0] if len(allowed) == 1 else None)
    framework, version = _framework(needs, (python,) if python else tuple(allowed))
    if framework is None and path.is_dir() and (framework := files.most_imported(path)):
        remarks.append(f"No file lists a framework, and its code imports {framework}.")
    return Project(
        text,
        needs,
        tuple(dict.fromkeys(place for source in sources for place in source.places)),
        framework=framework,
        version=version,
        cuda=stack["cuda"].version if stack["cuda"] else None,
        cudnn=stack["cudnn"].version if stack["cudnn"] else None,
        python=python,
        pythons=pythons,
        taken=tuple(_taken(sources, needs, list(filter(None, stack.values())))),
        remarks=tuple(remarks),
        unread=tuple(dict.fromkeys(line for source in sources for line in source.unread)),
    )


def allows(pythons: str, minor: str) -> bool:
    return any(f"{minor}.{patch}" in SpecifierSet(pythons) for patch in range(25))


def _valid(specifier: str) -> str:
    try:
        return str(SpecifierSet(specifier))
    except InvalidSpecifier:
        return ""


def sources_of(path: Path, root: Path) -> tuple[list[Found], list[str]]:
    if not path.is_dir():
        path.stat()
        is_yaml = path.suffix in (".yml", ".yaml")
        reader = files.reader_of(path) or (recipes.read_environment if is_yaml else pip.read)
        return [files.read(path, root, reader)], []
    sources, others = list[Found](), list[Path]()
    for reader, (first, *rest) in files.in_folder(path):
        if files.is_aside(first):
            others += [first, *rest]
            continue
        sources.append(files.read(first, root, reader))
        # One that is for the GPU may only add to the plain one.
        plain = root / "requirements.txt"
        if plain in rest and plain not in sources[-1].texts:
            sources.append(files.read(plain, root, reader))
        others += rest
    opened = {one for source in sources for one in source.texts}
    left = ", ".join(str(one.relative_to(root)) for one in others if one not in opened)
    return sources, [f"Passed over, as for another machine or purpose: {left}."] * bool(left)


def _merged(sources: list[Found], remarks: list[str]) -> Iterator[Need]:
    """The first file that names a package has its say. A later one may narrow it."""
    declares = any(source.needs for source in sources if not source.is_lock)
    names = {canonicalize_name(source.name) for source in sources if source.name}
    by_name: dict[str, list[Need]] = {}
    for source in sources:
        own: dict[str, list[Need]] = {}
        _add_gpu_extra(source, remarks)
        for need in source.needs:
            need = _by_version(need)
            need = replace(need, is_constraint=True) if source.is_lock and declares else need
            own.setdefault(need.name, []).append(need)
        # Beside a file that has the framework, an image's further packages are only its own.
        only_narrows = source.is_recipe and any(map(frameworks.owner, by_name))
        for name, needs in own.items():
            earlier = by_name.get(name)
            if name in names or (only_narrows and not earlier):
                continue
            by_name[name] = _both(earlier, needs, remarks) if earlier else needs
    for needs in by_name.values():
        yield from dict.fromkeys(needs)


def _add_gpu_extra(source: Found, remarks: list[str]) -> None:
    """A project that offers several builds of its framework has it only in its extras."""
    if _framework(tuple(source.needs), PYTHONS)[0]:
        return
    offering = [
        name for name, needs in source.extras.items() if _framework(tuple(needs), PYTHONS)[0]
    ]
    chosen = max(offering, key=lambda name: bool(tables.FOR_GPU.fullmatch(name)), default=None)
    if chosen is None or not (tables.FOR_GPU.fullmatch(chosen) or frameworks.owner(chosen)):
        return
    remarks.append(f"{source.at()}: its framework is only in extras, so [{chosen}] is taken.")
    for need in source.extras[chosen]:
        source.add(need.text, need.where)


def _by_version(need: Need) -> Need:
    """A wheel of the framework's, given by URL, stands for its release."""
    wheel = re.search(r"/\w+-([^-/]+)-[^/]+\.whl", unquote(need.requirement.url or ""))
    is_of_stack = frameworks.owner(need.name) or need.name in ("torchvision", "torchaudio")
    return replace(need, text=f"{need.name}=={wheel[1]}") if wheel and is_of_stack else need


def _both(earlier: list[Need], later: list[Need], remarks: list[str]) -> list[Need]:
    first, second = earlier[0], later[0]
    roles = {
        "is_constraint": all(need.is_constraint for need in (*earlier, *later)),
        "is_optional": first.is_optional and second.is_optional,
    }
    is_open = not (first.pin or first.path or first.requirement.url)
    exact, loose = (second, first) if is_open else (first, second)
    if exact.pin and len(earlier) == len(later) == 1 and not _admits(loose, exact.pin):
        remarks.append(f"{first} wins over {second}.")
    elif is_open and (second.pin or second.path or not first.requirement.specifier):
        earlier = later
    kept = []
    for need in earlier:
        requirement = need.requirement
        requirement.extras |= first.requirement.extras | second.requirement.extras
        kept.append(replace(need, text=str(requirement), **roles))  # type: ignore[arg-type]
    return kept


def _admits(need: Need, version: str) -> bool:
    if need.pin:
        return versions.agree(need.pin, version)
    return need.requirement.specifier.contains(Version(version), prereleases=True)


def _standing(source: Found, needs: tuple[Need, ...]) -> list[Hint]:
    """A file whose framework is overruled says nothing of CUDA either."""
    chosen = {need.name: need.pin for need in needs if frameworks.owner(need.name) and need.pin}
    own = [(need.pin, chosen.get(need.name)) for need in source.needs]
    agreements = [versions.agree(pin, other) for pin, other in own if pin and other]
    is_overruled = agreements and not any(agreements)
    return [hint for hint in source.hints if hint.axis == "python" or not is_overruled]


def _stack(hints: list[Hint], remarks: list[str]) -> dict[str, Hint | None]:
    """A line whose CUDA is overruled says nothing of cuDNN."""
    cuda = _surest("cuda", hints, remarks)
    others = (h for h in hints if h.axis == "cuda" and cuda)
    stale = {
        hint.where for hint in others if cuda and not versions.agree(hint.version, cuda.version)
    }
    cudnn = _surest("cudnn", [hint for hint in hints if hint.where not in stale], remarks)
    return {"cuda": cuda, "cudnn": cudnn, "python": _surest("python", hints, remarks)}


def _surest(axis: str, hints: list[Hint], remarks: list[str]) -> Hint | None:
    """A bare major gives way to a release of it."""
    own = [hint for hint in hints if hint.axis == axis]
    if not own:
        return None
    agreeing = [hint for hint in own if versions.agree(hint.version, own[0].version)]
    best = max(agreeing, key=lambda hint: "." in hint.version)
    if other := next((hint for hint in own if hint not in agreeing), None):
        remarks.append(
            f"{TITLES[axis]} {best.version} ({best.where}) wins over "
            f"{other.version} ({other.where})."
        )
    return best


def _framework(needs: tuple[Need, ...], pythons: tuple[str, ...]) -> tuple[str | None, str | None]:
    """One that is asked for, else one that comes with what is."""
    asked = [need for need in needs if not need.is_constraint]
    named = {frameworks.owner(need.name) for need in asked if need.name != "jaxlib"}
    on_gpu = named - {frameworks.owner(n.name) for n in asked if re.search(r"[+-]cpu", n.text)}
    implied = {frameworks.implied_by(need.name) for need in asked}
    locked = {frameworks.owner(need.name) for need in needs}
    # Code for JAX often has the others only to load its data.
    ways = (
        (group, name) for group in (on_gpu, named, implied, locked) for name in frameworks.LEADING
    )
    name = next((name for group, name in ways if name in group), None)
    if name is None:
        return None, None
    own = [n for n in needs if frameworks.owner(n.name) == name and n.name != "jaxlib" and n.pin]
    fitting = (n for python in pythons for n in own if applies(n.requirement.marker, (python,)))
    return name, next((need.pin for need in fitting), None)


def _taken(sources: list[Found], needs: tuple[Need, ...], hints: list[Hint]) -> Iterator[str]:
    names = dict.fromkeys(source.at(path=path) for source in sources for path in source.texts)
    for name in names:
        own = [need for need in needs if need.where.partition(":")[0] == name]
        parts = [f"{n.name}{n.requirement.specifier}" for n in own if frameworks.owner(n.name)]
        parts += [f"{TITLES[h.axis]} {h.version}" for h in hints if h.where.split(":")[0] == name]
        others = sum(not frameworks.owner(need.name) for need in own)
        parts += [counted(others, "package")] * bool(others)
        yield f"{name}: {', '.join(parts) or 'nothing more'}"
