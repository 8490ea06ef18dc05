"""The part of a cell's inventory that its framework would load."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.catalog.contents import Contents
from cuda_matrix.model.environment import Label
from cuda_matrix.support import versions
from cuda_matrix.system.binaries import sonames, unmet
from cuda_matrix.system.binaries.model import Binary, Unreadable
from cuda_matrix.system.binaries.survey import Survey
from cuda_matrix.system.binaries.unmet import Unmet
from cuda_matrix.tasks.predict import declared
from cuda_matrix.tasks.predict.inventory import Inventory

# Their sonames have CUDA's major.
NUMBERED_AS_CUDA = ("cudart", "cublas", "nvrtc")


@dataclass(frozen=True)
class Stack:
    # With the versions that turned out to be there.
    label: Label
    families: dict[str, list[Binary]]
    # The framework's files that every program loads, and the rest. None if it has no folder.
    core: list[Binary] | None
    optional: list[Binary]
    unmet: list[Unmet]
    unreadable: dict[str, Unreadable]
    # The CUDA release of its run-time compiler, and the cuDNN that it was built with.
    compiler: str | None
    built_for_cudnn: str | None
    distributions: dict[str, Contents] = field(default_factory=dict)
    # Every name by which one of NVIDIA's libraries can be opened.
    sonames: frozenset[str] = frozenset()

    @property
    def framework(self) -> list[Contents]:
        return declared.parts(self.label.framework, self.distributions)

    @property
    def built_with(self) -> dict[str, str]:
        """The framework's."""
        return {of: v for part in self.framework for of, v in part.built_with.items()}

    @property
    def title(self) -> str:
        return f"{frameworks.get(self.label.framework).title} {self.label.version or ''}".strip()


def of(held: Inventory) -> Stack:
    label, theirs, ours = held.label, held.nvidia, held.own or Survey()
    framework = frameworks.get(label.framework)
    traits = framework.binaries
    core = [binary for binary in ours.binaries if traits.core.fullmatch(Path(binary.path).name)]

    built_for_cudnn = declared.cudnn(label, held.distributions) if traits.checks_cudnn else None
    majors: dict[str, int | None] = dict.fromkeys(NUMBERED_AS_CUDA, held.cuda_major)
    cudnn = label.cudnn or built_for_cudnn
    families = _families(theirs.binaries, majors | {"cudnn": versions.major(cudnn or "0")})
    if not (framework.uses_cudnn or label.cudnn):
        families.pop("cudnn", None)
    label = declared.as_found(label, families, held.distributions)

    deciders = [name for name in families if libraries.is_deciding(name)]
    deciding = [binary for name in deciders for binary in families[name]]
    users = _with_needs([*core, *deciding], theirs.binaries)
    theirs.imports.update(ours.imports)
    missing = [x for x in unmet.find(theirs, users) if sonames.is_cuda(x.soname)]
    needed = {name for user in users for name in user.needed}
    compiler = None
    if traits.compiler:
        compiler = declared.wheel(traits.compiler.wheel, held.distributions, label.cuda)
    return Stack(
        label=label,
        families=families,
        core=core if held.own else None,
        optional=[binary for binary in ours.binaries if binary not in core],
        unmet=[x for x in missing if not (x.outside and held.searches_system)],
        unreadable=held.unreadable
        | {
            path: problem
            for path, problem in (theirs.unreadable | ours.unreadable).items()
            if (name := Path(path).name) in needed
            or traits.core.fullmatch(name)
            or libraries.family_of_file(name) in (*traits.loads, *libraries.CORE, *deciders)
        },
        compiler=compiler or label.cuda,
        built_for_cudnn=built_for_cudnn,
        distributions=held.distributions,
        sonames=frozenset({*theirs.names, *(x.soname for x in theirs.binaries if x.soname)}),
    )


def _families(binaries: list[Binary], majors: dict[str, int | None]) -> dict[str, list[Binary]]:
    """Each whole from one folder and of one major: the first, or the first that is wanted."""
    copies: dict[str, dict[tuple[Path, int], list[Binary]]] = {}
    for binary in binaries:
        if family := libraries.family_of_file(Path(binary.path).name):
            place = Path(binary.path).parent, versions.major(declared.number(binary) or "0")
            copies.setdefault(family, {}).setdefault(place, []).append(binary)
    chosen = {}
    for family, places in copies.items():
        wanted = [files for (_, major), files in places.items() if major == majors.get(family)]
        if wanted or family not in NUMBERED_AS_CUDA or majors[family] is None:
            chosen[family] = (wanted or list(places.values()))[0]
    return chosen


def _with_needs(start: Iterable[Binary], others: list[Binary]) -> list[Binary]:
    waiting = {binary.soname: binary for binary in reversed(others)}
    found = list(start)
    for binary in found:
        found += [waiting.pop(soname) for soname in binary.needed if soname in waiting]
    return found
