"""The environment of a cell that we install ourselves."""

from pathlib import Path

from cuda_matrix import templates, versions
from cuda_matrix.assemble import folders
from cuda_matrix.assemble.environment import Environment, Label, Layer
from cuda_matrix.assemble.layers import Installer
from cuda_matrix.cache import digest
from cuda_matrix.config.model import Cell, Place
from cuda_matrix.errors import Trouble
from cuda_matrix.knowledge import frameworks, libraries, toolkits
from cuda_matrix.resolve.lock import Lock
from cuda_matrix.versions import AUTO


def assemble(cell: Cell, lock: Lock, installer: Installer) -> Environment:
    framework = frameworks.get(cell.framework)
    taken = folders.take(cell, installer.cache)
    installed = installer.layers(lock, framework.title)
    layers = (installed[0], *taken.layers, *installed[1:])
    site = f"lib/python{versions.minor(lock.python)}/site-packages"
    library_folders, families = _libraries(layers, site)
    if lock.cuda_from == "packages":
        # Also the families that are not installed: a copy of one could only be the host's.
        families |= libraries.toolkit_families()
    label = Label(
        framework=cell.framework,
        version=lock.version,
        cuda=taken.cuda or lock.cuda,
        cudnn=lock.cudnn,
        python=lock.python,
        owned=tuple(sorted(families)),
    )
    if lock.cuda_from == "framework":
        library_folders += [f"{site}/{folder}" for folder in framework.bundled]
    return Environment(
        label=label,
        fingerprint=digest(lock.fingerprint, [layer.path.name for layer in taken.layers]),
        layers=layers,
        library_folders=tuple(library_folders),
        cuda_home=taken.cuda_home or _headers(layers, site, framework.follows_driver),
        search_system=lock.cuda_from == "base",
        cuda_major=versions.major(lock.cuda),
        bases=_bases(cell, label),
        notes=lock.notes,
    )


def _libraries(layers: tuple[Layer, ...], site: str) -> tuple[list[str], set[str]]:
    """The folders of the prefix that hold NVIDIA's libraries, and the families in them."""
    found: dict[str, None] = {}
    families = set()
    for layer in layers:
        for pattern in (folders.LIBRARY_FOLDER, "lib", f"{site}/nvidia/*/lib"):
            for path in sorted(layer.path.glob(f"{pattern}/lib*.so*")):
                family = libraries.family_of_file(path.name)
                if family or "nvidia" in pattern:
                    found[str(path.parent.relative_to(layer.path))] = None
                families |= {family} if family else set()
    return list(found), families


def _headers(layers: tuple[Layer, ...], site: str, needed: bool) -> str | None:
    """CuPy compiles its kernels against the runtime's headers, wherever CUDA_PATH says they are."""
    for layer in layers if needed else ():
        for header in layer.path.glob(f"{site}/nvidia/*/include/cuda_fp16.h"):
            return str(Path(header).parents[1].relative_to(layer.path))
    return None


def _bases(cell: Cell, label: Label) -> tuple[str, ...]:
    """`base:` filled in. NVIDIA's tags have three numbers, so 12.4 also tries 12.4.1 and 12.4.0."""
    if cell.base is None:
        return ()
    typed = label.cuda or "" if isinstance(cell.cuda, Place) or cell.cuda == AUTO else cell.cuda
    toolkit = toolkits.find(label.cuda)
    candidates = [typed, label.cuda]
    if toolkit and toolkit.patch is not None and len(versions.parts(typed)) < 3:
        candidates += [f"{toolkit.version}.{patch}" for patch in range(toolkit.patch, -1, -1)]
    variables = template_variables(label) | {
        axis: value
        for axis, value in (("cudnn", cell.cudnn), ("python", cell.python))
        if isinstance(value, str) and value != AUTO
    }
    try:
        names = (templates.render(cell.base, variables | {"cuda": cuda}) for cuda in candidates)
        return tuple(dict.fromkeys(names))
    except templates.TemplateError as error:
        raise Trouble("engine", f"`base:` fails for this cell: {error}", "Correct it.") from error


def template_variables(label: Label) -> dict[str, object]:
    return {
        "framework": label.framework,
        "version": label.version or "",
        "cuda": label.cuda or "",
        "cudnn": label.cudnn or "",
        "python": versions.minor(label.python or ""),
    }
