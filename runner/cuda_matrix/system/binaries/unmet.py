"""What the binaries of an environment need and nothing in it provides."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cuda_matrix.system.binaries import elf, reading, sonames
from cuda_matrix.system.binaries.model import Binary, Unreadable
from cuda_matrix.system.binaries.survey import Survey
from cuda_matrix.system.loader import loader_cache

Exports = set[tuple[str, str | None]]


@dataclass(frozen=True)
class Unmet:
    soname: str
    # `name@version` for each symbol that the library lacks; none if there is no such library.
    symbols: tuple[str, ...]
    needed_by: tuple[str, ...]
    # Where the loader would find the library outside the environment.
    outside: str | None = None


def is_environment(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta", "bin/python")
    named = folder.resolve().name in ("site-packages", "dist-packages")
    return named or any((folder / mark).exists() for mark in marks)


def find(survey: Survey, users: Iterable[Binary] | None = None) -> list[Unmet]:
    """For `users`, or for every binary. One whose symbols are damaged joins the unreadable."""
    providers = _providers(survey)

    @cache
    def exports(path: str) -> Exports:
        if path in survey.exports:
            return survey.exports[path]
        with _noting(survey, path), reading.opened(Path(path)) as stream:
            return elf.exports(stream)
        return set()

    absent: dict[str, list[str]] = {}
    lacking: dict[str, dict[str, list[str]]] = {}
    for binary in survey.binaries if users is None else users:
        needed = [name for name in binary.needed if not sonames.comes_with_the_machine(name)]
        for soname in needed:
            if Path(soname).name not in providers:
                absent.setdefault(soname, []).append(binary.path)
        # The loader takes a symbol from any library that is loaded, not only from the one named.
        loaded = [path for name in needed for path in providers.get(name, ())]
        for wanted in _imports(survey, binary) if loaded else ():
            forms = {(wanted.symbol, wanted.version), (wanted.symbol, None)}
            named = providers.get(wanted.soname, []) if wanted.soname in needed else []
            if named and not any(forms & exports(path) for path in (*named, *loaded)):
                symbol = f"{wanted.symbol}@{wanted.version}"
                lacking.setdefault(wanted.soname, {}).setdefault(symbol, []).append(binary.path)

    outside = loader_cache() if absent else {}
    found = [Unmet(name, (), tuple(paths), outside.get(name)) for name, paths in absent.items()]
    # Any other library that the machine has is the system's. CUDA's is another than the label's.
    found = [unmet for unmet in found if not unmet.outside or sonames.is_cuda(unmet.soname)]
    for soname, symbols in lacking.items():
        paths = {path for paths in symbols.values() for path in paths}
        found.append(Unmet(soname, tuple(sorted(symbols)), tuple(sorted(paths))))
    return sorted(found, key=lambda unmet: (not sonames.is_cuda(unmet.soname), unmet.soname))


def _providers(survey: Survey) -> dict[str, list[str]]:
    """The loader finds a library by its file's name, or by its soname once it is loaded."""
    found = {name: list(paths) for name, paths in survey.names.items()}
    for binary in survey.binaries:
        if binary.soname:
            found.setdefault(binary.soname, []).append(binary.path)
    real = {n: [p for p in paths if Path(p).parent.name != "stubs"] for n, paths in found.items()}
    return {name: paths for name, paths in real.items() if paths}


def _imports(survey: Survey, binary: Binary) -> set[elf.Import]:
    if binary.path in survey.imports:
        return survey.imports[binary.path]
    with _noting(survey, binary.path), reading.opened(Path(binary.path)) as stream:
        return elf.imports(stream)
    return set()


@contextlib.contextmanager
def _noting(survey: Survey, path: str) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        survey.unreadable[path] = error
