"""What a cell needs for its features, beyond what its framework depends on."""

from collections.abc import Collection
from dataclasses import replace

import msgspec

from cuda_matrix.catalog import features, frameworks, packages
from cuda_matrix.model.cell import Cell
from cuda_matrix.resolve.query import Query
from cuda_matrix.resolve.release import Release
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.resolve.uv import OLD_SETUPTOOLS


def completed(cell: Cell, release: Release, sources: Sources) -> Release:
    build, wheels = release.build, release.build.wheels
    # Every environment once had it, so old releases import it without depending on it.
    if release.framework.imports_setuptools and "setuptools" not in release.own:
        found = sources.uv.try_compile(Query((OLD_SETUPTOOLS,), release.query.python))
        wheels += (OLD_SETUPTOOLS,) if found else ()
    needed = (*build.libraries, *libraries(cell))
    return replace(release, build=msgspec.structs.replace(build, libraries=needed, wheels=wheels))


def libraries(cell: Cell) -> tuple[str, ...]:
    """Together they are about 1 GB, so a feature that will not be probed goes without its own."""
    framework, found = frameworks.get(cell.framework), list[str]()
    for name, feature in features.known().items():
        opened = framework.opens_libraries and name not in cell.features.skip
        if opened or (framework.native_only and name in cell.features.require):
            found += feature.libraries
    return tuple(dict.fromkeys(found))


def compiles(wheels: Collection[str]) -> bool:
    """Whether one of these needs a C compiler at run time."""
    compiling = (package for package in packages.known().values() if package.compiles)
    return any(name in wheels for package in compiling for name in package.installed_as)
