"""Is the label true? Compares what the cell claims with what its processes loaded."""

import posixpath
import re
from dataclasses import replace
from typing import Any

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.model.enums import Cause, Stage, Verdict
from cuda_matrix.model.environment import Label
from cuda_matrix.model.finding import Finding, Message, message
from cuda_matrix.model.observations import PREFIX, Loaded, Observations
from cuda_matrix.support import versions

# The library that tells each axis's version, and how many of its numbers count: the runtime's third
# is not the release's, and cuDNN does not report its fourth.
REPORTED_BY = {"cuda": ("cudart", 2), "cudnn": ("cudnn", 3)}
LIBRARY_TITLES = {"cudart": "CUDA", "cudnn": "cuDNN", "cublas": "cuBLAS"}
APART = r"-[0-9a-f]{8}(?=\.so)|\.so\.\d+"


def mislabelled(label: Label, seen: Observations) -> Finding | None:
    rules = (_foreign_file, _mixture, _other_version, _other_cublas, _other_framework)
    return next(filter(None, (rule(label, seen) for rule in rules)), None)


def completed(label: Label, seen: Observations) -> Label:
    """The label with what it left open filled in from what was loaded."""

    def fuller(claimed: str | None, library: str, length: int) -> str | None:
        found = [x.version for x in _copies(seen, library) if x.version]
        if not found or (claimed and not versions.begins(found[-1], claimed)):
            return claimed
        return max(claimed or "", versions.cut(found[-1], length), key=len)

    found: dict[str, Any] = {a: fuller(label.versions[a], *by) for a, by in REPORTED_BY.items()}
    return replace(label, **found)


def unconfirmed(label: Label, seen: Observations) -> Finding | None:
    """A pass needs the libraries that the label names to have been seen."""
    for axis, (library, _) in REPORTED_BY.items():
        if (claimed := label.versions[axis]) and not _copies(seen, library):
            reason = message(
                "not-loaded", title=LIBRARY_TITLES[library], claimed=claimed, library=library
            )
            return Finding(Verdict.FAIL, Cause.LIBRARY_MISSING, reason, message("install-or-drop"))
    return None


def _copies(seen: Observations, library: str) -> list[Loaded]:
    """The probes' copies, the framework's last. A static one counts only if it is alone."""
    copies = [x for x in seen.loaded if x.library == library and not _of_check(x)]
    # A package may be built for another CUDA than the framework, and bring it along.
    copies = [copy for copy in copies if not _of_package(copy)]
    return [copy for copy in copies if not copy.static] or copies


def _of_check(loaded: Loaded) -> bool:
    return loaded.process.startswith("check.")


def _of_package(loaded: Loaded) -> bool:
    return loaded.process.startswith("package.")


def _family(loaded: Loaded) -> str:
    return libraries.family_of(loaded.library) or loaded.library


def _foreign_file(label: Label, seen: Observations) -> Finding | None:
    for loaded in seen.loaded:
        ours = loaded.static or loaded.path.startswith(PREFIX)
        if not ours and _family(loaded) in label.owned:
            reason = message("foreign-file", process=loaded.process, path=loaded.path)
            return _mismatch(reason, message("check-path"), ours=not _of_check(loaded))
    return None


def _mixture(label: Label, seen: Observations) -> Finding | None:
    groups: dict[tuple[str, str, str], list[Loaded]] = {}
    for loaded in seen.loaded:
        family = _family(loaded)
        names_the_cell = family in ("cublas", "cudnn") and not _of_package(loaded)
        # Of the others, each major and each copy that a wheel has renamed is a library apart.
        apart = "" if names_the_cell else "".join(re.findall(APART, loaded.path))
        if not (loaded.static or _of_check(loaded)):
            groups.setdefault((loaded.process, family, apart), []).append(loaded)
    for (process, family, _), members in groups.items():
        folders = list(dict.fromkeys(posixpath.dirname(member.path) for member in members))
        releases = [versions.cut(member.version, 3) for member in members if member.version]
        differ = not all(versions.agree(releases[0], release) for release in releases)
        # cuDNN reports the version of whichever part it found, so only its folders can tell.
        if len(folders) > 1 and (family == "cudnn" or differ):
            title, places = LIBRARY_TITLES.get(family, f"lib{family}"), " and ".join(folders)
            reason = message("mixture", process=process, title=title, folders=places)
            return _mismatch(reason, message("remove-a-copy"), ours=family in label.owned)
    return None


def _other_version(label: Label, seen: Observations) -> Finding | None:
    for axis, (library, length) in REPORTED_BY.items():
        claimed = label.versions[axis] or ""
        of_checks = [x for x in seen.loaded if x.library == library and _of_check(x)]
        for copy in [*_copies(seen, library), *of_checks]:
            if copy.version and not versions.agree(copy.version, versions.cut(claimed, length)):
                reason = message(
                    "other-version", title=LIBRARY_TITLES[library], claimed=claimed, file=copy
                )
                ours = library in label.owned and not _of_check(copy)
                return _mismatch(reason, message("ask-for-what-is-there"), ours)
    return None


def _other_cublas(label: Label, seen: Observations) -> Finding | None:
    """Its major is CUDA's. Its other numbers are its own."""
    cuda = completed(label, seen).cuda
    of_checks = [x for x in seen.loaded if x.library == "cublas" and _of_check(x) and label.cuda]
    for copy in [*_copies(seen, "cublas"), *of_checks]:
        if cuda and copy.version and versions.parts(copy.version)[:1] != versions.parts(cuda)[:1]:
            reason = message("other-cublas", cuda=cuda, file=copy)
            return _mismatch(reason, message("one-cuda"), ours=False)
    return None


def _other_framework(label: Label, seen: Observations) -> Finding | None:
    imported = (probe.facts.get("version") for probe in seen.probes if probe.stage == Stage.IMPORT)
    for version in filter(None, imported):
        if label.version and not versions.agree(versions.cut(version, 3), label.version):
            title = frameworks.get(label.framework).title
            reason = message("other-import", title=title, claimed=label.version, found=version)
            return _mismatch(reason, message("check-python-path"), ours=False)
    return None


def _mismatch(reason: Message, advice: Message, ours: bool) -> Finding:
    """In a cell that we put together, it says nothing of the stack."""
    if ours:
        return Finding(Verdict.ERROR, Cause.LIBRARY_MISMATCH, reason, message("our-mismatch"))
    return Finding(Verdict.FAIL, Cause.LIBRARY_MISMATCH, reason, advice)
