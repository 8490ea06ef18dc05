"""What a pod's status says: how far it has come, and what went wrong."""

import re
from typing import Any

from cuda_matrix.engines.kubernetes.manifest import CONTAINER
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import CellError, IncompatibleError, InfrastructureError
from cuda_matrix.support.text import shorten

Json = dict[str, Any]

AGAIN = "Run again; finished cells are kept."
PULLING = ("ErrImagePull", "ImagePullBackOff")
# The kubelet tries again for ever, but these answers do not change.
HOPELESS_PULL = re.compile(
    r"not found|manifest unknown|unauthorized|denied|forbidden|authorization failed|no basic auth"
    r"|x509|HTTP response to HTTPS|no match for platform",
    re.IGNORECASE,
)
CANNOT_CREATE = ("InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError")
EVICTIONS = {
    "PreemptionByScheduler": "was preempted by a pod of higher priority",
    "EvictionByEvictionAPI": "was evicted, as when its node is drained",
    "DeletionByTaintManager": "was evicted, since its node was lost or tainted",
    "DeletionByPodGC": "was lost with its node",
}


def node(pod: Json) -> str | None:
    return str(pod["spec"].get("nodeName") or "") or None


def has_started(pod: Json) -> bool:
    return bool(_state(pod).keys() & {"running", "terminated"})


def has_ended(pod: Json) -> bool:
    return "terminated" in _state(pod) or pod["status"].get("phase") in ("Succeeded", "Failed")


def was_short_of_memory(pod: Json) -> bool:
    """Also when the kernel killed only a worker, and the container went on to exit with 0."""
    return bool(_state(pod).get("terminated", {}).get("reason") == "OOMKilled")


def failure(pod: Json) -> CellError | None:
    """None while the pod may yet end well, and once it has."""
    ending = _state(pod).get("terminated")
    if was_short_of_memory(pod):
        advice = "Raise the memory under `kubernetes: resources:`."
        return InfrastructureError(
            Cause.OUT_OF_MEMORY, f"{_subject(pod)} was killed for lack of memory.", advice
        )
    if ending and ending["exitCode"] == 0:
        return None
    return _disruption(pod) or (_exit(pod, ending) if ending else _no_start(pod))


def obstacle(pod: Json) -> str:
    """What keeps a pod from starting, in the cluster's words, if it has said."""
    if node(pod):
        message = _state(pod).get("waiting", {}).get("message", "")
        # An image's digest comes up to four times, and would crowd out the answer at the end.
        return re.sub(r"[@/]sha256:[0-9a-f]{64}", "", message)
    message = _condition(pod, "PodScheduled").get("message", "")
    # What follows only says that no other pod can be pushed aside.
    return re.split(r" (no new claims to deallocate, )?preemption: ", message)[0]


def delay(pod: Json, seconds: float, warning: str) -> InfrastructureError:
    """Why a pod has not started in time. `warning` is its latest event of that kind, if any."""
    if not node(pod):
        why = obstacle(pod) or "no scheduler has looked at it"
        advice = "Free a GPU, raise `pending_timeout`, or check `resources` and `tolerations`."
        return _told(Cause.ENGINE, f"The pod was unschedulable for {seconds:g} s", why, advice)
    reason = _state(pod).get("waiting", {}).get("reason")
    if reason in PULLING:
        return _pull(pod)
    why = obstacle(pod) or warning or reason or "the node has not taken it"
    advice = "Check the node and `runtime_class`. A large image may need more `pending_timeout`."
    return _told(Cause.ENGINE, f"{_subject(pod)} did not start in {seconds:g} s", why, advice)


def refusal(message: str) -> InfrastructureError:
    """For a Job whose pod the API server will not admit."""
    advice = "Fit the `kubernetes:` settings to the namespace's quotas and policies."
    return _told(Cause.ENGINE, "The Job could not create its pod", message, advice)


def may_clear(warning: str) -> bool:
    """A quota that is full or being counted, or a webhook that is away."""
    return bool(
        re.search(r"exceeded quota|unknown for quota|resourcequotas|failed calling", warning)
    )


def podless(job: Json | None, seconds: float) -> InfrastructureError:
    if job is None:
        return InfrastructureError(Cause.ENGINE, "The Job was deleted before it had a pod.", AGAIN)
    why = "it is suspended, as by a queue" if job["spec"].get("suspend") else ""
    advice = "Check the cluster's controllers and queues, or raise `pending_timeout`."
    return _told(Cause.ENGINE, f"The Job had no pod after {seconds:g} s", why, advice)


def is_spent(job: Json, pod: Json | None) -> bool:
    """Whether an earlier run's Job has met trouble, which says nothing about this run."""
    ends = {c["type"] for c in job["status"].get("conditions", ()) if c["status"] == "True"}
    if job["metadata"].get("deletionTimestamp") or ends & {"Failed", "FailureTarget"}:
        return True
    if pod is None:
        return "Complete" in ends
    return bool(pod["metadata"].get("deletionTimestamp") or failure(pod))


def _disruption(pod: Json) -> InfrastructureError | None:
    status, subject = pod["status"], _subject(pod)
    reason, message = status.get("reason"), status.get("message", "")
    target = _condition(pod, "DisruptionTarget")
    if reason == "DeadlineExceeded":
        seconds = pod["spec"].get("activeDeadlineSeconds")
        return InfrastructureError(
            Cause.ENGINE, f"{subject} was ended after {seconds} s.", "Raise `run_timeout`."
        )
    if reason == "Evicted":
        cause = Cause.DISK if re.search(r"ephemeral|EmptyDir|Disk", message) else Cause.ENGINE
        return _told(cause, f"{subject} was evicted", message, "Check the node and `resources`.")
    if target.get("status") == "True":
        what = EVICTIONS.get(target.get("reason", ""), "was stopped")
        return _told(Cause.ENGINE, f"{subject} {what}", target.get("message", ""), AGAIN)
    if reason:
        return _told(
            Cause.ENGINE, f"{subject} was turned away ({reason})", message, "Check the node."
        )
    if pod["metadata"].get("deletionTimestamp"):
        return InfrastructureError(
            Cause.ENGINE, f"{subject} was deleted before it finished.", AGAIN
        )
    # The kubelet sets these two alike. They differ when the control plane has lost touch with it.
    ready, containers = (_condition(pod, k).get("status") for k in ("Ready", "ContainersReady"))
    if (ready, containers) == ("False", "True") and not pod["spec"].get("readinessGates"):
        return InfrastructureError(
            Cause.ENGINE, f"{subject} was lost: its node stopped answering.", AGAIN
        )
    return None


def _exit(pod: Json, ending: Json) -> CellError:
    message, subject = ending.get("message", ""), _subject(pod)
    if ending.get("reason") not in ("StartError", "ContainerCannotRun"):
        last = re.sub(r"(?m)^[0-9]+(\||\.$)", "", message).strip()[-300:]
        what = f"{subject} exited with status {ending['exitCode']}"
        return _told(Cause.ENGINE, what, last, "Read the cell's log.")
    if match := re.search(r"unsatisfied condition: (cuda>=[\d.]*\d)", message):
        return IncompatibleError(
            Cause.DRIVER_TOO_OLD,
            f"The container toolkit refuses this image on this driver: it requires {match[1]}.",
            "Upgrade the driver, or use an image for an older CUDA.",
        )
    if re.search(r"nvidia-container|CDI device", message):
        advice = "Check the node's driver and NVIDIA container toolkit."
        return _told(
            Cause.GPU_NOT_VISIBLE, f"{subject} could not be given its GPU", message, advice
        )
    return _told(Cause.ENGINE, f"{subject} could not start", message, "Check the base, and `user`.")


def _no_start(pod: Json) -> InfrastructureError | None:
    waiting = _state(pod).get("waiting", {})
    reason, message = waiting.get("reason"), waiting.get("message", "")
    if reason in PULLING and HOPELESS_PULL.search(message):
        return _pull(pod)
    if reason in CANNOT_CREATE or pod["status"].get("phase") == "Failed":
        advice = "Check the `kubernetes:` settings."
        return _told(
            Cause.ENGINE, f"{_subject(pod)} could not start", message or reason or "", advice
        )
    return None


def _pull(pod: Json) -> InfrastructureError:
    advice = "Check that the nodes can reach the registry, and `pull_secrets`."
    return _told(Cause.NETWORK, f"{_subject(pod)} could not pull its image", obstacle(pod), advice)


def _told(cause: Cause, what: str, message: str, advice: str) -> InfrastructureError:
    detail = shorten(" ".join(message.split()), 600).rstrip(".")
    return InfrastructureError(cause, f"{what}: {detail}." if detail else f"{what}.", advice)


def _subject(pod: Json) -> str:
    return f"The pod on {node(pod)}" if node(pod) else "The pod"


def _state(pod: Json) -> Json:
    """Of our container alone: a service mesh may have added its own."""
    statuses = pod["status"].get("containerStatuses", ())
    return next((entry["state"] for entry in statuses if entry["name"] == CONTAINER), {})


def _condition(pod: Json, kind: str) -> Json:
    return next((c for c in pod["status"].get("conditions", ()) if c["type"] == kind), {})
