"""What a cell needs for its features, beyond what its framework depends on."""

from collections.abc import Collection

from cuda_matrix.catalog import features, frameworks, packages
from cuda_matrix.model.cell import Cell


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
