"""Runs that overlap in one results folder, as shards on one machine do.

Each keeps its results in a file of its own, and holds a lock for as long as it lives. The folder's
`results.json` is all of those files together. A run that finds no other alive starts afresh.
"""

import contextlib
import shutil
import time
import uuid
from collections.abc import Sequence
from pathlib import Path

from cuda_matrix.model.result import Result
from cuda_matrix.run import results_file
from cuda_matrix.run.results_file import ResultsFile
from cuda_matrix.support.cache import try_lock
from cuda_matrix.support.files import taking_turns, write_whole


class Share:
    def __init__(self, folder: Path) -> None:
        self._folder, self._parts = folder, folder / ".runs"
        self._own = self._parts / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"
        with taking_turns(folder):
            self._clear_unless_in_use()
            # Empty, so that a disk that is full now costs no run.
            write_whole(self._own.with_suffix(".lock"), "")
            self._life = self._own.with_suffix(".lock").open("w")
            with contextlib.suppress(OSError):
                try_lock(self._life)

    def with_the_others(self, results: Sequence[Result], complete: bool) -> ResultsFile:
        """The caller has its turn at the folder. Of two runs of one cell, the later stands."""
        write_whole(self._own, results_file.dumps(results, complete))
        own, found = ResultsFile(list(results), complete), list[Result]()
        for path in sorted(lock.with_suffix(".json") for lock in self._parts.glob("*.lock")):
            if not path.exists():
                complete = False
                continue
            part = own if path == self._own else results_file.read(path)
            again = {result.id for result in part.results}
            found = [result for result in found if result.id not in again] + part.results
            complete &= part.complete
        return ResultsFile(found, complete)

    def close(self) -> None:
        with taking_turns(self._folder):
            self._life.close()
            self._clear_unless_in_use()

    def _clear_unless_in_use(self) -> None:
        for path in self._parts.glob("*.lock"):
            with contextlib.suppress(OSError), path.open("a") as life:
                if not try_lock(life):
                    return
        shutil.rmtree(self._parts, ignore_errors=True)
