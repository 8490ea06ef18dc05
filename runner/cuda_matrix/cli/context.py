"""What the commands work with, each part made when it is first needed."""

import contextlib
from argparse import Namespace
from dataclasses import fields
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING

from cuda_matrix.config.load import load
from cuda_matrix.config.shard import shard
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.host import Host
from cuda_matrix.support import leases, versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import did_you_mean
from cuda_matrix.system import devices

if TYPE_CHECKING:
    from cuda_matrix.model.engine import Engine
    from cuda_matrix.resolve.locking import Locker, Resolution
    from cuda_matrix.resolve.sources import Sources
    from cuda_matrix.run.pipeline import Pipeline
    from cuda_matrix.support.progress import Progress

MOST_IDS_LISTED = 10


class Context:
    def __init__(self, options: Namespace, config: Config | None = None) -> None:
        self._options = options
        # A command with an engine needs the driver's answer, which can come while we load.
        self._survey = devices.begin_survey() if "engine" in options else devices.survey
        self.config = config or load(options.config)
        self.cache = Cache.default()
        for warning in self.config.warnings:
            self.progress.say(f"warning: {warning}", style="yellow")

    def selection(self) -> list[Cell]:
        """The cells that --only and --shard leave."""
        cells = self._matching(self._options.only)
        return shard(cells, *self._options.shard) if self._options.shard else cells

    def _matching(self, globs: list[str]) -> list[Cell]:
        ids = [cell.id for cell in self.config.cells]
        for glob in globs:
            if not any(fnmatchcase(name, glob) for name in ids):
                hint = did_you_mean(glob, ids)
                if hint.startswith("Choose") and len(ids) > MOST_IDS_LISTED:
                    hint = "`matrix plan` lists the ids."
                raise UsageError(f"'{glob}' matches no cell of {self.config.path}. {hint}")
        cells = self.config.cells
        return [c for c in cells if not globs or any(fnmatchcase(c.id, glob) for glob in globs)]

    def cell(self, name: str) -> Cell:
        cells = self._matching([name])
        if len(cells) > 1:
            ids = ", ".join(cell.id for cell in cells[:MOST_IDS_LISTED])
            raise UsageError(f"'{name}' matches {len(cells)} cells: {ids}. Name one.")
        return cells[0]

    def answers(self, cells: list[Cell]) -> "dict[str, Resolution]":
        """Each cell's lock, from matrix.lock or, unless --locked, added to it."""
        from cuda_matrix.resolve.locking import Mode

        return self.locker.answer(cells, Mode.FROZEN if self._options.locked else Mode.ADD)

    @cached_property
    def progress(self) -> "Progress":
        from cuda_matrix.support.progress import Progress

        return Progress()

    @cached_property
    def host(self) -> Host:
        """This machine."""
        return devices.select(self._survey(), getattr(self._options, "gpus", ["all"]))

    @cached_property
    def sources(self) -> "Sources":
        from cuda_matrix.resolve.sources import Sources

        # A cache that cannot be written is each cell's to report.
        with contextlib.suppress(OSError):
            leases.take(self.cache)
            self.cache.sweep()
        return Sources(self.config, self.cache)

    @cached_property
    def locker(self) -> "Locker":
        from cuda_matrix.resolve.locking import Locker

        hosts = self.engine.hosts() if "engine" in self._options else [self.host]
        # `auto` must suit every driver that the cell will meet.
        cuda = min((h.cuda for h in hosts if h.cuda), key=versions.parts, default=None)
        return Locker(self.config, self.sources, cuda, self.progress)

    @cached_property
    def engine(self) -> "Engine":
        from cuda_matrix.engines.choose import choose
        from cuda_matrix.engines.options import EngineOptions

        names = {known.name for known in fields(EngineOptions)}
        choice = EngineOptions(**{k: v for k, v in vars(self._options).items() if k in names})
        return choose(choice, self.config, lambda: self.host, self.cache, self.progress)

    @cached_property
    def pipeline(self) -> "Pipeline":
        from cuda_matrix.install.assembler import Assembler
        from cuda_matrix.install.layers import Installer
        from cuda_matrix.run.pipeline import Pipeline
        from cuda_matrix.run.prober import Prober
        from cuda_matrix.run.slots import GpuSlots

        config, cache, engine, progress = self.config, self.cache, self.engine, self.progress
        assembler = Assembler(Installer(self.sources, cache, progress), self.locker, engine)
        prober = Prober(config, GpuSlots(config.shapes, engine.at_once), progress)
        return Pipeline(
            config,
            cache,
            engine,
            assembler,
            prober,
            progress,
            getattr(self._options, "fresh", False),
        )
