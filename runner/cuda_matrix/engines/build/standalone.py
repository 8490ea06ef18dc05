"""A Dockerfile that installs a cell's lock with no help from this tool."""

import shlex

from cuda_matrix.catalog import frameworks
from cuda_matrix.install import bases, packaged
from cuda_matrix.model.cell import TITLES, Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.environment import CONTAINER_PREFIX, Label
from cuda_matrix.model.lock import CondaPackage, Lock
from cuda_matrix.resolve import mirrors
from cuda_matrix.resolve.indexes import PYTORCH_INDEX, Indexes
from cuda_matrix.resolve.uv import requirement
from cuda_matrix.support import assets, templates, versions
from cuda_matrix.support.secrets import hide_credentials


def dockerfile(cell: Cell, lock: Lock, config: Config) -> str:
    """Credentials are left out; the indexes are build arguments, which can supply them."""
    label, framework = Label.of(cell.framework, lock), frameworks.get(cell.framework)
    indexes = Indexes(config.indexes)
    channels = [hide_credentials(mirrors.channel_url(channel)) for channel in config.channels]
    of_torch = [wheel.name for wheel in lock.wheels if wheel.index == PYTORCH_INDEX]
    settings = indexes.variables(lock.torch_index, of_torch)
    in_conda = any(package.layer not in ("python", "compiler") for package in lock.conda)
    headers = any(wheel.layer == "headers" for wheel in lock.wheels)
    folders = ["cuda/lib", *["lib"] * in_conda]
    stack = {TITLES.get(axis, framework.title): version for axis, version in lock.versions.items()}
    text = templates.render(
        (assets.IMAGES / "standalone.Dockerfile.j2").read_text("utf-8"),
        {
            "title": f"{cell.id}: " + ", ".join(f"{k} {v}" for k, v in stack.items() if v),
            "base": bases.likeliest(cell, label),
            "settings": {name: hide_credentials(value) for name, value in settings.items()},
            "channels": shlex.join(["--override-channels", *(f"--channel={c}" for c in channels)]),
            "conda": map(_spec, lock.conda),
            "wheels": [*map(hide_credentials, cell.places), *map(requirement, lock.wheels)],
            "options": shlex.join(indexes.options(lock.torch_index)),
            "prefix": CONTAINER_PREFIX,
            "site": f"{CONTAINER_PREFIX}/lib/python{versions.minor(lock.python)}/site-packages",
            "library_folders": [f"{CONTAINER_PREFIX}/{folder}" for folder in folders],
            "xla_tools": packaged.xla_tools(lock),
            "cuda_home": headers
            or (framework.follows_driver and lock.cuda_from == "packages" and not in_conda),
            "only_headers": headers,
        },
    )
    if config.template:
        text += "\n" + bases.render(config.template, label, parent="cell", variables={})
    return text


def _spec(package: CondaPackage) -> str:
    checksum = f"[sha256={package.sha256}]" if package.sha256 else ""
    return f"{package.name}=={package.version}={package.build}{checksum}"
