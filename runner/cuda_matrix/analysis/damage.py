"""Explains a vague failure by an installed file that is gone or cut short."""

from cuda_matrix.model.enums import Cause, Verdict
from cuda_matrix.model.finding import Finding, message
from cuda_matrix.model.observations import PREFIX, Observations

# What a damaged file can look like. With another cause, the failure is not its doing.
VAGUE = (Cause.UNKNOWN, Cause.LIBRARY_MISSING, Cause.LIBRARY_MISMATCH, Cause.PYTHON_ABI)


def explained(finding: Finding, seen: Observations, is_ours: bool) -> Finding:
    # In the mirror of an `env:`, a family that was swapped is meant to differ from its record.
    files = [file for file in seen.damaged if is_ours or not file.path.startswith(PREFIX)]
    if not files or finding.verdict != Verdict.FAIL or finding.cause not in VAGUE:
        return finding
    file = files[0]
    state = message("file-gone") if file.is_gone else message("file-cut")
    reason = message("damaged-file", file=file, state=state, failure=finding.reason)
    if is_ours:
        return Finding(Verdict.ERROR, Cause.DISK, reason, message("clean-the-cache"))
    return Finding(Verdict.FAIL, Cause.LIBRARY_MISSING, reason, message("reinstall-it", file=file))
