"""Where packages come from."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cuda_matrix.config.values import OLDEST_PYTHON
from cuda_matrix.model.config import Config
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.lock import identity
from cuda_matrix.resolve.uv import Uv
from cuda_matrix.support import versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.workers import Once

if TYPE_CHECKING:
    from cuda_matrix.resolve.conda import Conda


class Sources:
    def __init__(self, config: Config, cache: Cache) -> None:
        self._config, self._cache = config, cache
        self.uv = Uv(cache, config.indexes, self._interpreter)
        self._conda: Once[Conda] = Once()

    @property
    def conda(self) -> "Conda":
        return self._conda.get(None, self._connect)

    def close(self) -> None:
        """py-rattler's connections end with the last reference to it."""
        self._conda = Once()

    def _connect(self) -> "Conda":
        # Imported late, since it is slow and a locked cell whose files are cached does without it.
        from cuda_matrix.resolve.conda import Conda

        return Conda(self._cache, self._config.channels)

    @cached_property
    def pythons(self) -> list[str]:
        """The minor versions that the channels have and the probes run on, newest first."""
        minors = {versions.minor(version) for version in self.conda.versions("python")}
        usable = [minor for minor in minors if minor in versions.Span(OLDEST_PYTHON)]
        if not usable:
            raise InfrastructureError(
                Cause.NETWORK, "The channels hold no Python.", "Add conda-forge to `channels:`."
            )
        return sorted(usable, key=versions.parts, reverse=True)

    def _interpreter(self, version: str) -> Path:
        packages = self.conda.solve({"python": python_spec(version)})

        def fill(draft: Path) -> None:
            self.conda.install(packages, draft, str(draft.with_suffix("")), lambda _: None)

        key = digest(list(map(identity, packages)))
        return self._cache.entry("pythons", key, fill) / "bin/python"

    def require_an_index(self) -> None:
        """An index that has nothing at all is misconfigured, and no reason to say `unavailable`."""
        if not any(self.uv.newest("numpy", "", python=python) for python in self.pythons):
            raise InfrastructureError(
                Cause.NETWORK,
                "The package index answers, but it does not even have NumPy.",
                "Check the index's URL in uv's or pip's settings.",
            )


def python_spec(version: str) -> str:
    """The standard build, where there is a free-threaded one too."""
    standard = f"*_cp{versions.minor(version).replace('.', '')}"
    return f"python {version}.* {standard if version in versions.Span('3.13') else '*'}"
