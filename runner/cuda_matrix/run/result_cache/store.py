"""Keeps each record as a file in the cache, and gives it back while nothing has changed."""

import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cuda_matrix.analysis.verdict import judge
from cuda_matrix.model.enums import Outcome, Verdict
from cuda_matrix.run.record import Record
from cuda_matrix.run.result_cache import stamps
from cuda_matrix.run.result_cache.keys import Keys
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import write_whole
from cuda_matrix.support.workers import Once

KIND = "observations"


@dataclass(frozen=True)
class _Stored:
    record: Record
    # A library's own search path can lead to a file that the key knows nothing of.
    loaded: str


class ResultCache:
    def __init__(self, keys: Keys, cache: Cache, fresh: bool) -> None:
        """With `fresh`, what earlier runs saw is ignored."""
        self.keys, self._cache, self.fresh = keys, cache, fresh
        # Cells that resolve alike are probed once.
        self._records: Once[tuple[Record, bool]] = Once()

    def recall(self, key: str) -> Record | None:
        """None also for a record that is damaged, or that loaded a file which has changed."""
        try:
            stored = msgspec.convert(json.loads(self._path(key).read_bytes()), _Stored)
        except (OSError, ValueError, msgspec.ValidationError):
            return None
        unchanged = stored.loaded == stamps.of_files(stored.record.log.mapped)
        return stored.record if unchanged and not self.fresh else None

    def obtain(
        self, key: str, probe: Callable[[], Record], files_are_unchanged: Callable[[], bool]
    ) -> tuple[Record, bool]:
        """The record, and whether it is from an earlier run."""

        def once() -> tuple[Record, bool]:
            if record := self.recall(key):
                return record, True
            # Whatever happens now, the older record is no longer the last word.
            self._path(key).unlink(missing_ok=True)
            record = probe()
            if _is_lasting(record) and files_are_unchanged():
                self._keep(key, record)
            return record, False

        return self._records.get(key, once)

    def _keep(self, key: str, record: Record) -> None:
        # A record that cannot be kept is only measured again.
        with contextlib.suppress(UsageError, OSError):
            self._cache.folder(KIND)
            stored = _Stored(record, stamps.of_files(record.log.mapped))
            write_whole(self._path(key), json.dumps(msgspec.to_builtins(stored)))

    def _path(self, key: str) -> Path:
        return self._cache.root / KIND / f"{key}.json"


def _is_lasting(record: Record) -> bool:
    """An error says nothing of the stack, and a time-out may say only that the machine was busy."""
    timed_out = any(probe.outcome == Outcome.TIMEOUT for probe in record.seen.probes)
    if timed_out or record.log.is_incomplete or record.seen.damaged:
        return False
    return judge(record.label, record.seen).finding.verdict != Verdict.ERROR
