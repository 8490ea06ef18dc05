"""The verdict on one cell and GPU."""

from dataclasses import dataclass

from cuda_matrix.analysis import failures
from cuda_matrix.analysis import label as labels
from cuda_matrix.analysis.failures import Failure
from cuda_matrix.catalog import frameworks
from cuda_matrix.model.environment import Label
from cuda_matrix.model.finding import Finding
from cuda_matrix.model.lock import Note
from cuda_matrix.model.observations import Observations
from cuda_matrix.support.text import sentence

# Less than this is the ordinary compiling of a kernel or two.
NOTEWORTHY_JIT_SECONDS = 20


@dataclass(frozen=True)
class Judgement:
    finding: Finding
    label: Label
    notes: tuple[Note, ...]


def judge(claimed: Label, seen: Observations) -> Judgement:
    label = labels.completed(claimed, seen)
    finding = (
        labels.mislabelled(claimed, seen)
        or _failure(label, seen)
        or _unprobed(label)
        or _without_cuda(label, seen)
        or _without_gpu(seen)
        or labels.unconfirmed(claimed, seen)
        or _unearned(label, seen)
        or _passed(seen)
    )
    return Judgement(finding, label, tuple(_jit(seen)))


def _failure(label: Label, seen: Observations) -> Finding | None:
    bad = [probe for probe in seen.probes if probe.is_bad and not failures.excused(probe, seen)]
    findings = [Failure(probe, label, seen).explain() for probe in bad]
    if not findings or findings[0].verdict == "fail":
        return next(iter(findings), None)
    # After trouble on the GPU, later errors there may be its echo. These cannot be.
    for probe, finding in zip(bad, findings, strict=True):
        independent = probe.outcome == "wrong" or probe.rung in ("import", "control")
        if independent and finding.verdict == "fail":
            return finding
    return findings[0]


def _unprobed(label: Label) -> Finding | None:
    if label.unprobed is None:
        return None
    reason = f"Only the native rungs ran, and none failed: {label.unprobed}."
    advice = "Add Python 3.6 or newer and NumPy to the image, or use `framework: cublas`."
    return Finding("error", "python-abi", reason, advice)


def _without_cuda(label: Label, seen: Observations) -> Finding | None:
    """With no GPU no probe needs CUDA, so a stack that has none would look sound."""
    if seen.machine.gpu or any(probe.is_bad for probe in seen.probes):
        return None
    framework = frameworks.get(label.framework)
    # A build with CUDA built in may have cuBLAS inside its own files.
    needed = "cudart" if framework.bundled else "cublas"
    if any(probe.facts.get("built_for_cuda", "unsaid") is None for probe in seen.probes):
        reason, advice = f"This {framework.title} is a CPU-only build.", "Install its CUDA build."
    elif not any(loaded.library == needed for loaded in seen.loaded):
        reason = f"There is no lib{needed} for {framework.title} to load."
        advice = "Install NVIDIA's libraries beside it, or give them with `cuda: {path: ...}`."
    else:
        return None
    return Finding("fail", "library-missing", reason, advice)


def _without_gpu(seen: Observations) -> Finding | None:
    machine = seen.machine
    if machine.gpu:
        return None
    if machine.driver_fault:
        return Finding(
            "error",
            "driver-broken",
            sentence(f"The NVIDIA driver does not work: {machine.driver_fault}"),
            "Check nvidia-smi. After a driver upgrade, reboot.",
        )
    waiting = [probe.name for probe in seen.probes if probe.is_bad]
    checked = "its libraries load"
    if waiting:
        checked = f"{', '.join(waiting)} cannot work without one"
    elif any(probe.rung == "control" and probe.outcome == "ok" for probe in seen.probes):
        checked = "it imports and is right on the CPU"
    elif any(probe.rung == "import" for probe in seen.probes):
        checked = "it imports and its libraries load"
    return Finding("untested", "none", f"There is no GPU; {checked}.", "Run it on a GPU.")


def _unearned(label: Label, seen: Observations) -> Finding | None:
    """Nothing failed, but that is no pass unless the top of the ladder computed on the GPU."""
    framework = frameworks.get(label.framework)
    top = "cublas" if framework.native_only else "framework"
    if any(p.rung == top and p.outcome == "ok" and "error" in p.facts for p in seen.probes):
        return None
    reason = f"{framework.title} was not probed on the GPU."
    return Finding("error", "unknown", reason, "Read the cell's log.")


def _passed(seen: Observations) -> Finding:
    count = sum(probe.outcome == "ok" for probe in seen.probes)
    return Finding("pass", "none", f"All {count} probes that apply were right.", "")


def _jit(seen: Observations) -> list[Note]:
    seconds = sum(probe.seconds for probe in seen.probes if probe.compiled)
    longest = max((probe.seconds for probe in seen.probes if probe.compiled), default=0)
    created = any(p.name == "cublas.create" and p.outcome == "ok" for p in seen.probes)
    if longest >= NOTEWORTHY_JIT_SECONDS or (seen.native_code is False and created and seconds):
        return [Note("jit", f"the driver compiled PTX for this GPU, which took {seconds:.0f} s")]
    if seen.native_code is False and created:
        return [Note("jit", "runs on PTX that the driver compiled in an earlier run (0 s now)")]
    return []
