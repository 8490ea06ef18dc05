"""A pod's output: every line once, across broken connections."""

import queue
import threading

from cuda_matrix.engines.kubernetes.api import Api, ApiError, Deadline, Stream
from cuda_matrix.engines.kubernetes.manifest import CONTAINER
from cuda_matrix.engines.kubernetes.numbering import Count
from cuda_matrix.model.errors import InfrastructureError

DOING = "Reading the pod's log"
# While a container starts or its pod goes, the kubelet has no log for it. The watch says which.
NOT_THERE = (400, 404)


class PodLog:
    """Read by a thread of its own, since a lost node leaves the connection open and silent."""

    def __init__(self, api: Api, pod: str) -> None:
        self._api, self._path = api, f"{api.pods}/{pod}/log"
        self._count = Count()
        self._stream: Stream | None = None
        self._closed = threading.Event()
        self._arrived: queue.SimpleQueue[str | InfrastructureError | None] = queue.SimpleQueue()
        self.is_whole = False
        threading.Thread(target=self._follow, name="log", daemon=True).start()

    def next(self, seconds: float) -> str | None:
        """None if no line came in time, or the log has ended."""
        try:
            item = self._arrived.get(timeout=seconds)
        except queue.Empty:
            return None
        if isinstance(item, InfrastructureError):
            raise item
        self.is_whole |= item is None
        return item

    def close(self) -> None:
        self._closed.set()
        if self._stream:
            self._stream.stop()

    def _follow(self) -> None:
        deadline = None
        while not self._closed.is_set():
            before = self._count.seen
            try:
                self._read()
                return self._arrived.put(None)
            except ApiError as error:
                if deadline is None or self._count.seen > before:
                    deadline = Deadline(self._api.timeout)
                if deadline.is_spent() or not (error.may_pass or error.status in NOT_THERE):
                    return self._arrived.put(error)
                self._closed.wait(deadline.pause())
            except InfrastructureError as gap:
                return self._arrived.put(gap)
        return None

    def _read(self) -> None:
        self._stream = self._api.follow(DOING, self._path, container=CONTAINER, follow="true")
        for line in self._stream:
            if (text := self._count.take(line)) is not None:
                self._arrived.put(text)
            if self._count.ended or self._closed.is_set():
                return
        raise ApiError(DOING, 0, "it stops before the probes' end")
