"""The records, each a file in the cache."""

import contextlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from cuda_matrix.run.record import Record
from cuda_matrix.run.result_cache import stamps
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import write_whole

KIND = "observations"


@dataclass(frozen=True)
class Store:
    cache: Cache

    def recall(self, key: str) -> Record | None:
        """None also for a record that is damaged, or that loaded a file which has changed."""
        try:
            stored = json.loads(self._path(key).read_bytes())
            record = Record.from_json(stored["record"])
            return record if stored["loaded"] == _loaded(record) else None
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def keep(self, key: str, record: Record) -> None:
        # A record that cannot be kept is only measured again.
        with contextlib.suppress(UsageError, OSError):
            self.cache.folder(KIND)
            stored = {"record": asdict(record), "loaded": _loaded(record)}
            write_whole(self._path(key), json.dumps(stored))

    def forget(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.cache.root / KIND / f"{key}.json"


def _loaded(record: Record) -> str:
    """A library's own search path can lead to a file that the key knows nothing of."""
    return stamps.of_files(record.log.mapped)
