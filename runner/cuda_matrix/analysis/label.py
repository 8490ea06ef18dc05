"""Is the label true? Compares what the cell claims with what its processes loaded."""

import posixpath
from dataclasses import replace

from cuda_matrix.catalog import libraries
from cuda_matrix.model.environment import Label
from cuda_matrix.model.finding import Finding
from cuda_matrix.model.observations import PREFIX, Loaded, Observations
from cuda_matrix.support import versions

TITLES = {"cudart": "CUDA", "cudnn": "cuDNN", "cublas": "cuBLAS"}
OUR_FAULT = (
    "Nothing is known about the stack. Try the Docker engine, or clear the loader variables."
)


def mislabelled(label: Label, seen: Observations) -> Finding | None:
    return _foreign_file(label, seen) or _mixture(label, seen) or _other_version(label, seen)


def completed(label: Label, seen: Observations) -> Label:
    """The label with what it left open filled in from what was loaded."""

    def fuller(claimed: str | None, library: str, length: int) -> str | None:
        found = [x.version for x in _copies(label, seen, library) if x.version]
        if not found or (claimed and not versions.begins(found[-1], claimed)):
            return claimed
        return max(claimed or "", versions.cut(found[-1], length), key=len)

    return replace(
        label, cuda=fuller(label.cuda, "cudart", 2), cudnn=fuller(label.cudnn, "cudnn", 3)
    )


def unconfirmed(label: Label, seen: Observations) -> Finding | None:
    """A pass needs the libraries that the label names to have been seen."""
    for library, claimed in (("cudart", label.cuda), ("cudnn", label.cudnn)):
        if claimed and not _copies(label, seen, library):
            return Finding(
                "fail",
                "library-missing",
                f"The cell asks for {TITLES[library]} {claimed}, and no lib{library} was loaded.",
                "Install it there, or take it out of the request.",
            )
    return None


def _copies(label: Label, seen: Observations, library: str) -> list[Loaded]:
    """The probes' copies, the framework's last. A static one counts only if it is alone."""
    copies = [x for x in seen.loaded if x.library == library and not _of_check(x)]
    return [copy for copy in copies if not copy.static] or copies


def _of_check(loaded: Loaded) -> bool:
    return loaded.process.startswith("check.")


def _foreign_file(label: Label, seen: Observations) -> Finding | None:
    for loaded in seen.loaded:
        ours = loaded.static or loaded.path.startswith(PREFIX)
        if not ours and libraries.family_of(loaded.library) in label.owned:
            reason = f"The {loaded.process} process loaded {loaded.path}, not the cell's own copy."
            if _of_check(loaded):
                advice = (
                    "The check tested another CUDA than the cell's. Remove its own search path."
                )
                return Finding("fail", "library-mismatch", reason, advice)
            return Finding("error", "library-mismatch", reason, OUR_FAULT)
    return None


def _mixture(label: Label, seen: Observations) -> Finding | None:
    groups: dict[tuple[str, str], list[Loaded]] = {}
    for loaded in seen.loaded:
        family = libraries.family_of(loaded.library)
        if family in ("cublas", "cudnn") and not (loaded.static or _of_check(loaded)):
            groups.setdefault((loaded.process, family or ""), []).append(loaded)
    for (process, family), members in groups.items():
        folders = list(dict.fromkeys(posixpath.dirname(member.path) for member in members))
        releases = {versions.cut(member.version or "", 3) for member in members}
        # cuDNN reports the version of whichever part it found, so only its folders can tell.
        if len(folders) > 1 and (family == "cudnn" or len(releases) > 1):
            reason = f"The {process} process mixed {TITLES[family]} from {' and '.join(folders)}."
            if family in label.owned:
                return Finding("error", "library-mismatch", reason, OUR_FAULT)
            advice = "Remove one copy, or take its folder out of LD_LIBRARY_PATH."
            return Finding("fail", "library-mismatch", reason, advice)
    return None


def _other_version(label: Label, seen: Observations) -> Finding | None:
    # The runtime's third number is not the release's, and cuDNN does not report its fourth.
    for library, claimed, length in (("cudart", label.cuda, 2), ("cudnn", label.cudnn, 3)):
        of_checks = [x for x in seen.loaded if x.library == library and _of_check(x)]
        for copy in [*_copies(label, seen, library), *of_checks] if claimed else ():
            if copy.version and not versions.agree(
                copy.version, versions.cut(claimed or "", length)
            ):
                reason = (
                    f"The cell asks for {TITLES[library]} {claimed}, and the {copy.process} "
                    f"process loaded {copy.version} from {copy.path}."
                )
                if library in label.owned and not _of_check(copy):
                    return Finding("error", "library-mismatch", reason, OUR_FAULT)
                advice = "Ask for the version that is there, or swap it in with {path: ...}."
                return Finding("fail", "library-mismatch", reason, advice)
    return None
