"""The releases that a range stands for: the newest patch of each minor in it."""

from collections.abc import Iterator

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from cuda_matrix.catalog import frameworks, libraries, toolkits
from cuda_matrix.model.cell import PACKAGE
from cuda_matrix.resolve.cudnn import FIRST_CUDA_WITH_WHEELS
from cuda_matrix.resolve.moving import NEVER_BUILT
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions, workers
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.versions import LATEST


def expand(key: str, sources: Sources) -> tuple[str, ...]:
    """A minor stands for its newest patch, so one is named only where the range stops short."""
    subject, text = key.split()
    wanted = SpecifierSet("" if text == LATEST else text)
    releases = sorted(set(_releases(subject, wanted, text == LATEST, sources)), key=Version)
    newest = {versions.minor(v): v for v in releases if wanted.contains(v, prereleases=True)}
    if not newest:
        sources.require_an_index()
        raise UsageError(f"no release of {subject.removeprefix(PACKAGE)} is in the range {text}.")
    found = [
        minor if _is_whole(minor, release, wanted) else release for minor, release in newest.items()
    ]
    return tuple(found[-1:] if text == LATEST else found)


def _is_whole(minor: str, release: str, wanted: SpecifierSet) -> bool:
    cuts = (s for s in wanted if s.operator == "!=" and versions.begins(s.version, minor))
    return f"{minor}.9999" in wanted and not any(cuts) and not Version(release).is_prerelease


def _releases(subject: str, wanted: SpecifierSet, only_last: bool, sources: Sources) -> list[str]:
    if subject == "python":
        return sources.pythons
    if subject.startswith(PACKAGE):
        names, more = [subject.removeprefix(PACKAGE)], []
    elif subject == "cuda":
        old = sources.conda.versions("cudatoolkit")
        names, more = [libraries.TOOLKIT_WHEEL], [versions.cut(version, 3) for version in old]
    elif subject == "cudnn":
        majors = range(FIRST_CUDA_WITH_WHEELS, versions.major(toolkits.known()[-1].version) + 1)
        names = [libraries.families()["cudnn"].wheel_for(major) for major in majors]
        more = [v for v in sources.conda.versions("cudnn") if versions.major(v) < 9]
    else:
        names, more = list(dict.fromkeys(b.binary for b in frameworks.get(subject).builds)), []
    pythons = sources.pythons[:1] if subject in ("cuda", "cudnn") else sources.pythons

    def walk(place: tuple[str, str]) -> list[str]:
        return list(_downwards(*place, wanted, only_last, sources))

    walks = workers.each(walk, [(name, python) for name in names for python in pythons])
    found = [version for one in walks for version in one]
    if subject in frameworks.known():
        builds = frameworks.get(subject).builds
        found = [v for v in found if any(v in build.versions for build in builds)]
    return found + more


def _downwards(
    name: str, python: str, wanted: SpecifierSet, only_last: bool, sources: Sources
) -> Iterator[str]:
    """uv lists no releases, so it is asked for the newest below each that it gave."""
    # A framework's name may also belong to a stub that only refuses to be installed.
    binary = None if frameworks.owner(name) else NEVER_BUILT
    while pin := sources.uv.newest(name, str(wanted), python=python, wheels_only=binary):
        if not Version(pin.version).is_prerelease:
            yield Version(pin.version).public
            if only_last:
                return
        wanted &= f"<{versions.minor(pin.version)}"
