"""One Job from start to end: made or picked up, followed, and removed."""

import contextlib
import itertools
import logging
import time
from collections.abc import Callable, Generator, Iterator
from functools import partial

from cuda_matrix.engines.kubernetes import states
from cuda_matrix.engines.kubernetes.api import Api, ApiError, Json
from cuda_matrix.engines.kubernetes.log import PodLog
from cuda_matrix.engines.kubernetes.waiting import Queue
from cuda_matrix.engines.kubernetes.watch import SELECTOR, Pods
from cuda_matrix.model.config import Cluster
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import CellError, InfrastructureError
from cuda_matrix.support import cancellation
from cuda_matrix.support.progress import Notice, Progress

POLL_SECONDS = 0.2
# A Job has its pod well within this, unless something refuses it.
FIRST_INQUIRY_SECONDS = 5
# For the last lines of a pod that has failed, which say why.
LAST_WORDS_SECONDS = 1
# What a Job still gets where others have waited in vain, so that each does not wait in full.
LAST_CHANCE_SECONDS = 15
ATTEMPTS = 5


class Jobs:
    def __init__(self, api: Api, settings: Cluster, progress: Progress) -> None:
        self._api, self._settings, self._progress = api, settings, progress
        self._pods = Pods(api)
        self._queue = Queue(self._pods)
        self._mentioned: set[str] = set()
        # The names of those that are still in the cluster.
        self._left: set[str] = set()

    @contextlib.contextmanager
    def run(self, manifest: Json, resumable: bool) -> Iterator[Iterator[str]]:
        """The Job's output. If this run cannot see it through, a resumable Job is left to go on."""
        self._pods.await_first()
        held: list[Json] = []
        lines = self._lines(manifest, held)
        ask: Callable[..., Json] | None = self._api.ask
        try:
            yield lines
        except BaseException as error:
            cut_off = isinstance(error, ApiError) and error.may_pass
            ask = self._api.ask_once
            if resumable and (cut_off or not isinstance(error, Exception)):
                ask = None
            raise
        finally:
            lines.close()
            if held and ask:
                # Its time to live removes one that cannot be removed now.
                with self._if_possible():
                    self._remove(held[-1], ask)

    def close(self) -> None:
        self._pods.close()
        if count := len(self._left):
            self._progress.say(
                f"{count} Job{'s are' if count > 1 else ' is'} left for the next run to pick up. "
                f"To stop: kubectl delete jobs -n {self._api.namespace} -l {SELECTOR}"
            )

    def _lines(self, manifest: Json, held: list[Json]) -> Generator[str, None, None]:
        for _ in range(ATTEMPTS):
            job, is_new = self._create(manifest)
            if job is None:
                continue
            held.append(job)
            with contextlib.closing(self._output(job)) as output:
                first = [] if is_new else self._pick_up(job, output)
                if first is not None:
                    yield from itertools.chain(first, output)
                    return
            self._remove(job, self._api.ask)
            cancellation.sleep(POLL_SECONDS)
        name = manifest["metadata"]["name"]
        raise InfrastructureError(
            Cause.ENGINE, f"An earlier Job {name} will not go away.", "Check its finalizers."
        )

    def _create(self, manifest: Json) -> tuple[Json | None, bool]:
        """The Job of this name, and whether it is new. None if it went while we looked."""
        name = manifest["metadata"]["name"]
        job: Json | None
        try:
            job, is_new = self._api.ask("Creating the Job", "POST", self._api.jobs, manifest), True
        except ApiError as error:
            if error.word != "AlreadyExists":
                raise
            job, is_new = self._read(name), False
        if job:
            self._left.add(name)
        return job, is_new

    def _read(self, name: str) -> Json | None:
        try:
            return self._api.ask("Reading the Job", "GET", f"{self._api.jobs}/{name}")
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _pick_up(self, job: Json, output: Iterator[str]) -> list[str] | None:
        """The first of an earlier Job's output, or None if that Job can give no answer."""
        pod = self._pods.of(job)
        if states.is_spent(job, pod):
            return None
        self._progress.say(f"  Picking up the Job {job['metadata']['name']}")
        if not (pod and states.has_started(pod)):
            return []
        try:
            # All of a finished one, so that a log which has since been lost costs only a rerun.
            return list(itertools.islice(output, None if states.has_ended(pod) else 1))
        except CellError:
            return None

    def _output(self, job: Json) -> Generator[str, None, None]:
        self._await_node(job)
        pod = self._await_start(job)
        with contextlib.closing(PodLog(self._api, pod["metadata"]["name"])) as log:
            while not log.is_whole:
                cancellation.check()
                if (line := log.next(POLL_SECONDS)) is not None:
                    yield line
                elif not log.is_whole and (failure := states.failure(self._pod(job))):
                    yield from _last_words(log)
                    raise failure
        self._await_end(job)

    def _pod(self, job: Json) -> Json:
        pod = self._pods.of(job)
        assert pod, "the watch keeps a pod that it has seen"
        return pod

    def _await_node(self, job: Json) -> None:
        limit, created = self._settings.pending_timeout, time.monotonic()
        inquiry = FIRST_INQUIRY_SECONDS
        while not ((pod := self._pods.of(job)) and states.node(pod)):
            stuck, age = self._queue.stuck(job, bool(pod)), time.monotonic() - created
            overdue = stuck > limit and age > min(limit, LAST_CHANCE_SECONDS)
            if pod:
                if failure := states.failure(pod):
                    raise failure
                if overdue:
                    raise states.delay(pod, limit, "")
                if stuck > FIRST_INQUIRY_SECONDS:
                    self._mention(states.obstacle(pod))
            elif overdue or age > inquiry:
                inquiry *= 4
                self._inquire(job, overdue)
            cancellation.sleep(POLL_SECONDS)
        self._queue.moved(job)

    def _inquire(self, job: Json, overdue: bool) -> None:
        """Raises if a Job with no pod will get none. A full quota may yet have room."""
        warning = self._warning(job)
        if warning and (overdue or not states.may_clear(warning)):
            raise states.refusal(warning)
        if overdue:
            now = self._read(job["metadata"]["name"])
            raise states.podless(now, self._settings.pending_timeout)
        self._mention(warning.partition("is forbidden: ")[2])

    def _await_start(self, job: Json) -> Json:
        limit, placed = self._settings.pending_timeout, time.monotonic()
        while not states.has_started(pod := self._pod(job)):
            if failure := states.failure(pod):
                raise failure
            if time.monotonic() - placed > limit:
                raise states.delay(pod, limit, self._warning(pod))
            self._mention(states.obstacle(pod))
            cancellation.sleep(POLL_SECONDS)
        return pod

    def _mention(self, obstacle: str) -> None:
        if obstacle:
            self._say_once(f"  Waiting up to {self._settings.pending_timeout:g} s: {obstacle}")

    def _say_once(self, text: str, level: int = logging.INFO) -> None:
        if text not in self._mentioned:
            self._mentioned.add(text)
            self._progress.send(Notice(text, level))

    @contextlib.contextmanager
    def _if_possible(self) -> Iterator[None]:
        """For a request that the cell's result does not depend on."""
        try:
            yield
        except ApiError as error:
            self._say_once(error.in_full, logging.WARNING)

    def _await_end(self, job: Json) -> None:
        """The output is whole. Only the pod's status can tell that a worker lacked memory."""
        deadline = time.monotonic() + self._settings.api_timeout
        while not states.has_ended(pod := self._pod(job)):
            if time.monotonic() > deadline:
                reason = f"The node {states.node(pod)} did not report the pod's end."
                raise states.failure(pod) or InfrastructureError(Cause.ENGINE, reason, states.AGAIN)
            cancellation.sleep(POLL_SECONDS)
        if failure := states.failure(pod):
            raise failure

    def _warning(self, subject: Json) -> str:
        about = f"involvedObject.uid={subject['metadata']['uid']},type=Warning"
        events = []
        with self._if_possible():
            events = self._api.ask("Reading events", "GET", self._api.events, fieldSelector=about)[
                "items"
            ]
        latest = sorted(events, key=lambda event: event.get("lastTimestamp") or "")
        return str(latest[-1].get("message", "")) if latest else ""

    def _remove(self, job: Json, ask: Callable[..., Json]) -> None:
        name, uid = job["metadata"]["name"], job["metadata"]["uid"]
        # By default a Job leaves its pods behind. The uid spares a successor of the same name.
        options = {"propagationPolicy": "Background", "preconditions": {"uid": uid}}
        try:
            ask("Removing the Job", "DELETE", f"{self._api.jobs}/{name}", options)
        except ApiError as error:
            if error.status not in (404, 409):
                raise
        self._left.discard(name)


def _last_words(log: PodLog) -> Iterator[str]:
    with contextlib.suppress(InfrastructureError):
        yield from iter(partial(log.next, LAST_WORDS_SECONDS), None)
