"""The stacks that are worth a look, the most wanted first. Nothing is downloaded to list them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest

from cuda_matrix.catalog import frameworks, toolkits
from cuda_matrix.catalog.frameworks import Build
from cuda_matrix.catalog.toolkits import Toolkit
from cuda_matrix.model.lock import Lock
from cuda_matrix.resolve.sources import Sources
from cuda_matrix.support import versions, workers
from cuda_matrix.support.versions import AUTO, Span
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.suggest.constraints import Constraints

# In each direction from where the search starts.
MOST_RELEASES = 16
# Between them, these and the newest have a wheel of nearly every release.
PYTHONS = ("3.7", "3.10", "3.12")


@dataclass(frozen=True)
class Candidates:
    constraints: Constraints
    hardware: Hardware
    sources: Sources
    # The versions that are installed, if the change from them should be small.
    start: dict[str, str | None]

    def releases(self) -> Iterator[str]:
        """From the newest down, or outwards from the one that is installed."""
        installed = self.start.get("version")
        if self.constraints.framework.native_only or "version" in self.constraints.kept:
            yield self.constraints.kept.get("version", AUTO)
        elif installed:
            yield versions.cut(installed, 3)
            outwards = zip_longest(self._walk(installed, up=True), self._walk(installed, up=False))
            yield from (release for pair in outwards for release in pair if release)
        else:
            yield from self._walk(None, up=False)

    def builds(self, release: str) -> list[Build]:
        return [
            b for b in self.constraints.framework.builds if release == AUTO or release in b.versions
        ]

    def cudas(self, release: str) -> list[str]:
        """What each build comes with, and then the fewest others that could make a difference."""
        builds = [build for build in self.builds(release) if self._usable(build)]
        plain = not self.constraints.framework.follows_driver and any(not b.index for b in builds)
        if kept := self.constraints.kept.get("cuda"):
            return [*[AUTO] * plain, kept] if builds else []
        found = [*[AUTO] * plain, versions.minor(self.start.get("cuda") or "")]
        found += [own for build in builds if (own := made_with(build))]
        for build in builds:
            usable = self._usable(build)
            native = [t for t in usable if t.compiles_for(self.hardware.gpu.capability)] or usable
            # The driver supports these in full, not only under minor-version compatibility.
            whole = [t for t in native if t.version in Span(last=self.hardware.toolkit.version)]
            ends = [*whole[-1:], *(whole or native)[:1]]
            found += [toolkit.version for toolkit in (ends[::-1] if self.start else ends)]
        allowed = {AUTO, *(toolkit.version for build in builds for toolkit in self._usable(build))}
        return [cuda for cuda in dict.fromkeys(found) if cuda in allowed]

    def _usable(self, build: Build) -> list[Toolkit]:
        kept = self.constraints.kept.get("cuda", "")
        return [
            toolkit
            for toolkit in toolkits.known()
            if toolkit.version in build.cuda
            and versions.agree(toolkit.version, kept)
            and not tables.obstacle(self.hardware.facts(toolkit.version))
        ]

    def _walk(self, start: str | None, up: bool) -> Iterator[str]:
        def steps(release: str | None) -> Iterator[str]:
            while release := self._next(release, up):
                yield release

        return islice(steps(start and versions.minor(start)), MOST_RELEASES)

    def _next(self, release: str | None, up: bool) -> str | None:
        """The nearest minor release beyond this one that has a build worth a look."""
        bound = f"<{release}" if release else ""
        if release and up:
            bound = f">={versions.following(release)}"
        beyond = Span(first=release or "") if up else Span(last=release or "")
        questions = [
            (build.binary, str(build.versions.specifiers & bound), python)
            for build in self.constraints.framework.builds
            if self._usable(build) and _overlap(build.versions, beyond)
            for python in self._pythons
        ]
        answers = workers.as_done(
            lambda asked: self.sources.uv.newest(*asked[:2], python=asked[2], lowest=up),
            list(dict.fromkeys(questions)),
            len(self._pythons),
        )
        found = {versions.minor(pin.version) for _, pin in answers if pin} - {release}
        return (min if up else max)(found, key=versions.parts) if found else None

    @cached_property
    def _pythons(self) -> list[str]:
        if kept := self.constraints.kept.get("python"):
            return [versions.minor(kept)]
        offered = self.sources.pythons
        return list(dict.fromkeys([offered[0], *(p for p in PYTHONS if p in offered)]))


def build_of(framework: str, lock: Lock) -> Build:
    names = {wheel.name for wheel in lock.wheels}
    return next(
        build
        for build in frameworks.get(framework).builds
        if build.binary in names
        and build.index == lock.torch_index
        and (lock.version or "") in build.versions
        and lock.cuda in build.cuda
    )


def made_with(build: Build) -> str | None:
    """The CUDA that a build's name gives: 12.6 for cu126."""
    if build.index:
        return f"{build.index[2:-1]}.{build.index[-1]}"
    return build.cuda.first if build.built_in else None


def _overlap(one: Span, other: Span) -> bool:
    return one.first in Span(last=other.last) and other.first in Span(last=one.last)
