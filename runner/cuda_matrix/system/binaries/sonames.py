"""Whose a shared library is, by its name."""

import re

from cuda_matrix.catalog import datafiles, libraries


def is_cuda(soname: str) -> bool:
    recorded = re.match(libraries.file_pattern(), soname)
    return bool(recorded) or _is(soname, "nvidia", "back_ends", "driver")


def is_optional_back_end(soname: str) -> bool:
    return _is(soname, "back_ends")


def is_nvidia_s(soname: str) -> bool:
    """One that an environment must bring itself."""
    return is_cuda(soname) and not comes_with_the_machine(soname)


def comes_with_the_machine(soname: str) -> bool:
    """The driver's, the system's, or the loader itself."""
    return soname.startswith(("ld-linux", "ld64.so")) or _is(soname, "driver", "system")


def _is(soname: str, *kinds: str) -> bool:
    names = "|".join(datafiles.read("binaries")[kind] for kind in kinds)
    return bool(re.fullmatch(rf"lib(?:{names})(?:-[0-9a-f]{{8}})?\.so(?:\.\d+)*", soname))
