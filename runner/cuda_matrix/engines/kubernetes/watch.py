"""Our pods as they are now, from one watch that every Job shares."""

import json
import threading
from collections.abc import Iterable

from cuda_matrix.engines.kubernetes.api import Api, ApiError, Deadline, Json, Stream, whole_list
from cuda_matrix.engines.kubernetes.manifest import OURS
from cuda_matrix.support import cancellation

DOING = "Watching the pods"
SELECTOR = ",".join(f"{key}={value}" for key, value in OURS.items())
EXPIRED = 410
RENEW_SECONDS = 600


class Pods:
    def __init__(self, api: Api) -> None:
        self._api = api
        # By the uid of their Job. A deleted pod stays, since its last state says why.
        self._pods: dict[str, Json] = {}
        self._version: str | None = None
        self._stream: Stream | None = None
        # Set while the watch is down; and the error, once that has lasted too long.
        self._deadline: Deadline | None = None
        self._error: ApiError | None = None
        self._closed = threading.Event()
        self._heard = threading.Event()
        self._starting = threading.Lock()

    def await_first(self) -> None:
        """The first Job starts the watch, so that a run from the cache has none."""
        if self._starting.acquire(blocking=False):
            threading.Thread(target=self._follow, name="watch", daemon=True).start()
        while not self._heard.wait(cancellation.POLL_SECONDS):
            cancellation.check()
            self._check()
        self._check()

    def of(self, job: Json) -> Json | None:
        """Raises InfrastructureError while the watch cannot be restored."""
        self._check()
        return self._pods.get(job["metadata"]["uid"])

    def all(self) -> Iterable[Json]:
        return list(self._pods.values())

    def close(self) -> None:
        self._closed.set()
        if self._stream:
            self._stream.stop()

    def _check(self) -> None:
        if error := self._error:
            raise error.with_traceback(None)

    def _follow(self) -> None:
        while not self._closed.is_set():
            try:
                if self._version is None:
                    self._list()
                self._watch()
            except ApiError as error:
                self._broke(error)
            except (ValueError, KeyError, TypeError) as error:
                self._broke(ApiError(DOING, 0, f"an event cannot be read: {error!r}"))

    def _broke(self, error: ApiError) -> None:
        if error.status == EXPIRED:
            self._version = None
        self._deadline = self._deadline or Deadline(self._api.timeout)
        if self._deadline.is_spent() or not (error.may_pass or error.status == EXPIRED):
            self._error = error
        self._closed.wait(self._deadline.pause())

    def _list(self) -> None:
        answer = whole_list(self._api.ask_once, DOING, self._api.pods, SELECTOR)
        there = {pod["metadata"]["uid"] for pod in answer["items"]}
        for pod in self.all():
            if pod["metadata"]["uid"] not in there:
                self._keep(pod, deleted=True)
        for pod in answer["items"]:
            self._keep(pod)
        self._version = answer["metadata"]["resourceVersion"]

    def _watch(self) -> None:
        self._stream = self._api.follow(
            DOING,
            self._api.pods,
            watch="true",
            labelSelector=SELECTOR,
            resourceVersion=self._version,
            allowWatchBookmarks="true",
            timeoutSeconds=RENEW_SECONDS,
        )
        self._heard.set()
        self._error, earlier, self._deadline = None, self._deadline, None
        opened = Deadline(1)
        try:
            for line in self._stream:
                self._take(json.loads(line))
                earlier = None
        finally:
            # A watch that ends as soon as it opens, having said nothing, is not restored.
            if not opened.is_spent():
                self._deadline = earlier
        if not opened.is_spent():
            raise ApiError(DOING, 0, "the watch is closed as soon as it opens")

    def _take(self, event: Json) -> None:
        subject = event["object"]
        if event["type"] == "ERROR":
            raise ApiError(DOING, subject.get("code", 0), subject.get("message", ""))
        self._version = subject["metadata"]["resourceVersion"]
        if event["type"] != "BOOKMARK":
            self._keep(subject, deleted=event["type"] == "DELETED")

    def _keep(self, pod: Json, deleted: bool = False) -> None:
        metadata = pod["metadata"]
        # The bulk of a pod, and of no use here.
        metadata.pop("managedFields", None)
        pod["spec"].pop("containers", None)
        if deleted:
            metadata.setdefault("deletionTimestamp", "unknown")
        for owner in metadata.get("ownerReferences", ()):
            self._pods[owner["uid"]] = pod
