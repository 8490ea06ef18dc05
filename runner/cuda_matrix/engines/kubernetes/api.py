"""Requests to the API server, through the official client, as plain JSON."""

import contextlib
import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import urllib3
from kubernetes.client import ApiClient
from kubernetes.client.exceptions import ApiException

from cuda_matrix import __version__
from cuda_matrix.engines.kubernetes.access import Access
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support import cancellation
from cuda_matrix.support.text import shorten

Json = dict[str, Any]

CONNECT_SECONDS = 10
ANSWER_SECONDS = 40
# A server that has never answered is more likely the wrong one than away for a while.
GREETING_SECONDS = 5
# A watch has a bookmark every minute, and the probes a heartbeat.
SILENCE_SECONDS = 90
PAGE = 500
BROKEN = (urllib3.exceptions.HTTPError, OSError, ApiException)
FORBIDDEN = re.compile(r'User "(.*?)" cannot (\w+) resource "(.*?)"(?:.* namespace (".*?"))?')


class ApiError(InfrastructureError):
    """`status` is HTTP's, or 0 if no answer came. `word` is the server's, such as AlreadyExists."""

    def __init__(self, doing: str, status: int, message: str, word: str = "") -> None:
        self.status, self.word = status, word
        cause, advice = Cause.ENGINE, "Check the `kubernetes:` settings against the cluster."
        if match := FORBIDDEN.search(message):
            message = f"{match[1]} may not {match[2]} {match[3]}" + (
                f" in {match[4]}" if match[4] else ""
            )
            advice = f"Grant `{match[2]}` on `{match[3]}`, as examples/kubernetes-role.yaml does."
        elif status == 401:
            advice = "Log in to the cluster again: it does not accept these credentials."
        elif status == 0 or status >= 429:
            cause, advice = Cause.NETWORK, "Check `kubectl get nodes`, and run again."
        detail = shorten(" ".join(message.split()), 500).rstrip(".")
        super().__init__(cause, f"{doing} failed: {detail}.", advice)
        raced = word == "Conflict" and "resourcequotas" in message
        # A certificate will be no better the next time.
        hopeless = "CERTIFICATE_VERIFY_FAILED" in message
        self.may_pass = (cause == Cause.NETWORK or raced) and not hopeless


class Deadline:
    """Waits between tries, longer each time, for so many seconds in all."""

    def __init__(self, seconds: float) -> None:
        self._end, self._pause = time.monotonic() + seconds, 0.25

    def is_spent(self) -> bool:
        return time.monotonic() >= self._end

    def pause(self) -> float:
        pause, self._pause = self._pause, min(2 * self._pause, 8)
        return pause if self.is_spent() else min(pause, max(self._end - time.monotonic(), 0))


class Stream:
    """A response that goes on: a watch, or a log."""

    def __init__(self, doing: str, response: Any) -> None:
        self._doing, self._response = doing, response

    def __iter__(self) -> Iterator[str]:
        """Whole lines only: one that a broken connection cut short is dropped."""
        pending = b""
        try:
            while chunk := self._response.read1(1 << 16):
                *lines, pending = (pending + chunk).split(b"\n")
                yield from (line.decode(errors="replace") for line in lines)
        except BROKEN as error:
            raise ApiError(self._doing, 0, _explanation(error)) from error
        finally:
            self._response.close()
            self._response.release_conn()

    def stop(self) -> None:
        """Ends a read that another thread is blocked in."""
        with contextlib.suppress(ValueError, RuntimeError, OSError):
            self._response.shutdown()


class Api:
    def __init__(self, access: Access, timeout: float, connections: int) -> None:
        configuration = access.configuration
        configuration.retries = False
        configuration.keep_alive = True
        configuration.connection_pool_maxsize = connections
        if not configuration.verify_ssl:
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        self._client = ApiClient(configuration)
        self._client.user_agent = f"cuda-matrix/{__version__}"
        # An expired token runs the kubeconfig's plugin, which once is enough for.
        self._signing = threading.Lock()
        self._has_answered = False
        self._impersonation = access.impersonation
        self.timeout = timeout
        self.server, self.namespace = configuration.host, access.namespace
        self.jobs = f"/apis/batch/v1/namespaces/{access.namespace}/jobs"
        self.pods = f"/api/v1/namespaces/{access.namespace}/pods"
        self.events = f"/api/v1/namespaces/{access.namespace}/events"

    def ask(
        self, doing: str, method: str, path: str, body: Json | None = None, **query: object
    ) -> Json:
        """Tries again while the server is away or busy."""
        deadline = Deadline(
            self.timeout if self._has_answered else min(self.timeout, GREETING_SECONDS)
        )
        while True:
            try:
                return self.ask_once(doing, method, path, body, **query)
            except ApiError as error:
                if not error.may_pass or deadline.is_spent():
                    raise
            cancellation.sleep(deadline.pause())

    def ask_once(
        self, doing: str, method: str, path: str, body: Json | None = None, **query: object
    ) -> Json:
        response = self._open(doing, method, path, body, query, min(ANSWER_SECONDS, self.timeout))
        try:
            return dict(json.loads(response.data))
        except BROKEN as error:
            raise ApiError(doing, 0, _explanation(error)) from error
        except (ValueError, TypeError) as error:
            raise ApiError(doing, response.status, "the answer is not Kubernetes'") from error

    def close(self) -> None:
        self._client.rest_client.pool_manager.clear()

    def follow(self, doing: str, path: str, **query: object) -> Stream:
        return Stream(doing, self._open(doing, "GET", path, None, query, SILENCE_SECONDS))

    def _open(
        self, doing: str, method: str, path: str, body: Json | None, query: Json, seconds: float
    ) -> Any:
        try:
            with self._signing:
                verb, url, plain, content, _ = self._client.param_serialize(
                    method,
                    path,
                    query_params=list(query.items()),
                    header_params={"Content-Type": "application/json"},
                    body=body,
                    auth_settings=["BearerToken"],
                )
            limits = (min(CONNECT_SECONDS, seconds), seconds)
            headers = urllib3.HTTPHeaderDict([*plain.items(), *self._impersonation])
            response = self._client.call_api(verb, url, headers, content, None, limits).response
            self._has_answered = True
            if response.status < 300:
                return response
            text = response.data.decode(errors="replace")
        except BROKEN as error:
            raise ApiError(doing, 0, _explanation(error)) from error
        raise _refusal(doing, response.status, text)


def whole_list(ask: Callable[..., Json], doing: str, path: str, selector: str) -> Json:
    query = {"labelSelector": selector, "limit": PAGE}
    whole = page = ask(doing, "GET", path, **query)
    while more := page["metadata"].get("continue"):
        page = ask(doing, "GET", path, **query, **{"continue": more})
        whole["items"] += page["items"]
    return whole


def _refusal(doing: str, status: int, text: str) -> ApiError:
    try:
        answer = json.loads(text)
        return ApiError(doing, status, answer["message"], answer.get("reason", ""))
    except (ValueError, KeyError, TypeError):  # from a proxy or a load balancer
        return ApiError(doing, status, f"HTTP {status} {text}")


def _explanation(error: Exception) -> str:
    if isinstance(error, ApiException):
        return str(error.reason)
    return re.sub(r"<urllib3\S+ object at \w+>[:,] ", "", str(error))
