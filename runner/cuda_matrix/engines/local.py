"""Runs a cell as a plain process, from its prefix in the cache."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cuda_matrix.engines import common
from cuda_matrix.install.links import prefix_of
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Launch, Site
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.host import Host
from cuda_matrix.model.lock import Note
from cuda_matrix.support import assets
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.system.devices import WSL_DEVICE


@dataclass(frozen=True)
class LocalSandbox:
    environment: Environment
    site: Site
    driver_folder: Path | None
    notes: tuple[Note, ...]
    image: None = None
    digest: None = None
    base: None = None

    @contextlib.contextmanager
    def _variables(self, launch: Launch) -> Iterator[dict[str, str]]:
        """With a HOME of the launch's own."""
        driver = str(self.driver_folder) if self.driver_folder and launch.gpus else None
        with tempfile.TemporaryDirectory(dir=self.site.home, ignore_cleanup_errors=True) as home:
            site = replace(self.site, home=home)
            paths = {name: str(path) for name, path in common.shared_paths(launch).items()}
            yield common.variables(self.environment, site, launch, {}, driver) | paths

    @contextlib.contextmanager
    def run(self, launch: Launch) -> Iterator[Iterator[str]]:
        with (
            self._variables(launch) as variables,
            subprocess.Popen(
                launch.command,
                env=variables,
                cwd=variables["HOME"],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            ) as process,
        ):
            assert process.stdout
            try:
                yield common.lines(iter(partial(os.read, process.stdout.fileno(), 1 << 16), b""))
            finally:
                process.terminate()
                try:
                    process.wait(timeout=30)
                except subprocess.TimeoutExpired:
                    process.kill()

    def interact(self, launch: Launch) -> int:
        # Ctrl-C is for the shell. A handler, unlike SIG_IGN, is not inherited.
        previous = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            with self._variables(launch) as variables:
                variables["TERM"] = os.environ.get("TERM", "dumb")
                status = subprocess.call(launch.command, env=variables, cwd=self.site.project)
        finally:
            signal.signal(signal.SIGINT, previous)
        return status if status >= 0 else 128 - status


class LocalEngine:
    name = "local"
    at_once = None

    def __init__(self, config: Config, host: Host, cache: Cache) -> None:
        self._config, self._host, self._cache = config, host, cache

    def hosts(self) -> Sequence[Host]:
        return [self._host]

    def stamp(self, cell: Cell, bases: Sequence[str]) -> None:
        return None

    def copies(self) -> None:
        return None

    def close(self) -> None:
        return None

    def admit(self, cell: Cell) -> None:
        if image := cell.image or cell.base:
            raise InfrastructureError(
                Cause.ENGINE,
                f"This cell needs the image {image}, and the engine is local.",
                "Start Docker, or take the image out of the configuration.",
            )

    def prepare(self, environment: Environment) -> LocalSandbox:
        notes: tuple[Note, ...] = ()
        if self._config.template and not environment.host_files:
            notes = (Note("no-template", "the local engine does not apply `template:`"),)
        site = Site(
            prefix=str(prefix_of(environment.layers, self._cache)),
            probes=str(assets.PROBES),
            home=str(self._cache.folder("home")),
            jit_cache=str(self._cache.folder("jit", common.jit_folder(environment))),
            project=str(self._config.folder),
        )
        return LocalSandbox(environment, site, self._driver_folder(), notes)

    def _driver_folder(self) -> Path | None:
        """Links to the driver alone: its own folder may also hold some other CUDA."""
        # WSL2's libcuda finds the real driver from where it lies, and the loader knows that place.
        files = {} if WSL_DEVICE.exists() else self._host.driver_files()

        def fill(draft: Path) -> None:
            for name, path in files.items():
                (draft / name).symlink_to(path)

        return self._cache.entry("drivers", digest(files), fill) if files else None
