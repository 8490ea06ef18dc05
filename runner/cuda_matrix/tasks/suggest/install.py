"""The commands that install a stack as it was tried, with no help from this tool."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.catalog.frameworks import Build
from cuda_matrix.install.interpreter import Interpreter
from cuda_matrix.model.config import Config
from cuda_matrix.model.lock import Lock
from cuda_matrix.model.observations import PREFIX
from cuda_matrix.resolve.indexes import PYTORCH_INDEX, Indexes
from cuda_matrix.resolve.query import Query
from cuda_matrix.resolve.uv import Uv
from cuda_matrix.support import versions
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.tasks.predict.inventory import Inventory
from cuda_matrix.tasks.suggest.candidates import build_of

CONDAS = ("mamba", "conda", "micromamba")
# Named even where a fresh install would take them anyway: an older copy would be left in place.
ALWAYS_PINNED = (*libraries.CORE, "cudnn")
REST_OF_THE_PATH = "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"


@dataclass(frozen=True)
class Installation:
    lock: Lock
    held: Inventory
    # The user's Python. The stack goes into its environment if that can take it.
    python: Interpreter
    config: Config
    uv: Uv

    def commands(self) -> list[str]:
        return [*self._create(), *self._uninstall(), self._install(), *self._exports()]

    @property
    def _build(self) -> Build:
        return build_of(self.held.label.framework, self.lock)

    @property
    def _from_conda(self) -> list[str]:
        return [
            f"{p.name}={p.version}={p.build}"
            for p in self.lock.conda
            if p.name in ("cudatoolkit", "cudnn")
        ]

    @property
    def _needs_conda(self) -> bool:
        same_python = versions.minor(self.lock.python) == versions.minor(self.python.version)
        return bool(self._from_conda) or not same_python

    @property
    def _in_place(self) -> bool:
        """Never into the system's Python, which belongs to its package manager."""
        python = self.python
        is_own = python.prefix != python.base_prefix or Path(python.prefix, "conda-meta").is_dir()
        return is_own and not self._needs_conda

    @property
    def _prefix(self) -> str:
        if self._in_place:
            return self.python.prefix
        # A folder that is there already would be replaced.
        names = (f"./{self.held.label.framework}-env{n or ''}" for n in range(1000))
        return next(name for name in names if not os.path.lexists(name))

    def _create(self) -> Iterator[str]:
        if self._needs_conda:
            conda = next(filter(shutil.which, CONDAS), "conda")
            channels = [f"--channel={hide_credentials(name)}" for name in self.config.channels]
            specs = [f"python={versions.minor(self.lock.python)}", "pip", *self._from_conda]
            options = ["--yes", "--prefix", self._prefix, "--override-channels", *channels]
            yield shlex.join([conda, "create", *options, *specs])
        elif not self._in_place:
            yield shlex.join([_uv(), "venv", "--python", self.python.executable, self._prefix])

    def _uninstall(self) -> Iterator[str]:
        """Builds for two CUDAs have two names and the same files, so installers would mix them."""
        locked = {wheel.name for wheel in self.lock.wheels}
        builds = frameworks.get(self.held.label.framework).builds
        groups: dict[str, set[str]] = {"": {build.binary for build in builds}}
        for name in (*locked, *self.python.distributions):
            if match := re.fullmatch(r"(nvidia-.*)-cu\d+", name):
                groups.setdefault(match[1], set()).add(name)
        installed = [
            names & set(self.python.distributions) for names in groups.values() if names & locked
        ]
        # With its twin go the files that they share, so one that is wanted is installed again.
        stale = sorted(name for names in installed if names - locked for name in names)
        if stale and self._in_place:
            program = [self.python.executable, "-m", "pip", "uninstall", "--yes"]
            if "pip" not in self.python.distributions:
                program = [_uv(), "pip", "uninstall", "--python", self.python.executable]
            yield shlex.join([*program, *stale])

    def _install(self) -> str:
        python = self.python.executable if self._in_place else f"{self._prefix}/bin/python"
        indexes, folder = Indexes(self.config.indexes), self.lock.torch_index
        of_torch = [wheel.name for wheel in self.lock.wheels if wheel.index == PYTORCH_INDEX]
        settings = indexes.variables(folder, of_torch)
        has_pip = self._needs_conda or (self._in_place and "pip" in self.python.distributions)
        program = [python, "-m", "pip", "install"]
        if settings or folder or not has_pip:
            program = [_uv(), "pip", "install", "--python", python, *indexes.options(folder)]
        variables = [f"{k}={shlex.quote(hide_credentials(v))}" for k, v in settings.items()]
        return " ".join([*variables, shlex.join([*program, *self._requirements()])])

    def _requirements(self) -> list[str]:
        """The framework, and as few more pins as make today's resolution the one that was tried."""
        build, locked = self._build, {wheel.name: wheel.version for wheel in self.lock.wheels}
        extra = f"[{build.extra}]" if build.extra else ""
        named = [n for n in locked if n == "numpy" or libraries.family_of_wheel(n) in ALWAYS_PINNED]
        while True:
            pins = [f"{name}=={locked[name]}" for name in named if name != build.package]
            pins.insert(0, f"{build.package}{extra}=={locked[build.package]}")
            query = Query(
                tuple(pins),
                python=versions.minor(self.lock.python),
                wheels_only=(build.binary,),
                torch_index=self.lock.torch_index,
            )
            today = self.uv.try_compile(query)
            if today is None:
                break
            others = [n for n in locked if n not in today or today[n].version != locked[n]]
            # A CUDA wheel that was left out on purpose must not come back.
            extras = [n for n in today if n not in locked and libraries.family_of_wheel(n)]
            if not others and not extras:
                return pins
            if extras or set(others) & set(named):
                break
            named += others
        # The framework's own requirements refuse this stack, so none may be consulted.
        return ["--no-deps", *(f"{name}=={version}" for name, version in locked.items())]

    def _exports(self) -> Iterator[str]:
        """For a framework that did not bring its CUDA, and so does not know where that is."""
        if not (self._from_conda or (self._build.libraries and not self._build.extra)):
            return
        prefix = os.path.abspath(self._prefix)
        files = [Path(one.path.replace(PREFIX, prefix, 1)) for one in self.held.nvidia.binaries]
        folders = ":".join(dict.fromkeys(str(file.parent) for file in files))
        yield f"export LD_LIBRARY_PATH={shlex.quote(folders)}{REST_OF_THE_PATH}"
        # CuPy compiles against the headers in the runtime's wheel.
        if frameworks.get(self.held.label.framework).follows_driver:
            for file in (f for f in files if f.match("nvidia/*/lib/libcudart.so*")):
                yield f"export CUDA_PATH={shlex.quote(str(file.parents[1]))}"


def _uv() -> str:
    from uv import find_uv_bin

    return "uv" if shutil.which("uv") else find_uv_bin()
