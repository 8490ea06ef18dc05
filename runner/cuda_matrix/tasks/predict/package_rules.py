"""What each package beside the framework says about a stack and a GPU. These are pure functions."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace

from cuda_matrix.analysis import compatibility, gpu_code, issues
from cuda_matrix.catalog import contents, libraries, packages, toolkits
from cuda_matrix.catalog.contents import Contents, Shipped
from cuda_matrix.model.enums import Cause, Prediction
from cuda_matrix.model.finding import message
from cuda_matrix.support import versions
from cuda_matrix.system.binaries import distribution, sonames
from cuda_matrix.system.binaries.model import Binary, Unit
from cuda_matrix.tasks.predict import declared
from cuda_matrix.tasks.predict.evidence import Evidence, worst
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.inventory import is_package
from cuda_matrix.tasks.predict.stack import Stack


def evidence(hardware: Hardware, stack: Stack, skipped: Collection[str] = ()) -> Iterator[Evidence]:
    """The worst finding of each package that has to do with CUDA, and the framework's issues."""
    for name, held in stack.distributions.items():
        known = packages.installed_as(name)
        if not is_package(name, stack.label.framework):
            yield from _known_issues(hardware, stack, held)
        elif (known.name if known else name) not in skipped and (
            found := _of(hardware, stack, held)
        ):
            yield _advised(replace(found, package=name), hardware, stack, held)


def _of(hardware: Hardware, stack: Stack, held: Contents) -> Evidence | None:
    found = list(_findings(hardware, stack, held))
    return worst(found) if found else None


def _advised(found: Evidence, hardware: Hardware, stack: Stack, held: Contents) -> Evidence:
    if found.prediction not in (Prediction.CANNOT_RUN, Prediction.JIT):
        return found
    if other := _would_do(hardware, stack, held):
        advice = message("use-release", release=str(other))
        return replace(found, would_do=other.version, advice=advice)
    advice = message("no-release-does", package=held.name, framework=stack.title)
    return replace(found, advice=found.advice or advice)


def _would_do(hardware: Hardware, stack: Stack, held: Contents) -> Contents | None:
    """The nearest catalogued release that suits the rest of the stack; a later one if possible."""
    asked = [need for need in declared.requirements(stack.framework) if need.name == held.name]
    for other in contents.nearest(held):
        if all(other.version in need.specifier for need in asked):
            found = _of(hardware, stack, other)
            if found and found.prediction == Prediction.NATIVE:
                return other
    return None


def _findings(hardware: Hardware, stack: Stack, held: Contents) -> Iterator[Evidence]:
    """The deepest cause first."""
    yield from _known_issues(hardware, stack, held)
    if held.is_source:
        detail = "comes only as source, so its GPU code is not known until it is built"
        advice = message("run-to-build")
        yield Evidence(str(held).strip(), Prediction.UNKNOWN, detail, Cause.UNKNOWN, advice)
    if not (held.libraries or held.compilers):
        return
    loaded = _loaded(stack, held)
    for detail in _other_builds(stack, held, loaded):
        yield Evidence(str(held), Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISMATCH)
    for detail in _missing(stack, held, loaded):
        yield Evidence(str(held), Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISSING)
    yield from _compilers(hardware, held)
    yield from _code(hardware, held, loaded)
    if any(map(sonames.is_nvidia_s, (n for x in loaded for n in (*x.needed, *x.opens)))):
        yield Evidence(str(held), Prediction.NATIVE, "finds the CUDA libraries that it needs")


def _known_issues(hardware: Hardware, stack: Stack, held: Contents) -> Iterator[Evidence]:
    """An issue is of the first package that it names."""
    there = {name: one.version for name, one in (stack.distributions | {held.name: held}).items()}
    facts = replace(hardware.facts(stack.label.cuda, stack.label.cudnn), packages=there)
    for issue in issues.matching(facts):
        if next(iter(issue.packages), None) == held.name:
            detail, advice = f"has a known issue: {issue.summary}", issues.advice(issue)
            yield Evidence(str(held), Prediction.CANNOT_RUN, detail, issue.cause, advice)


def _loaded(stack: Stack, held: Contents) -> list[Shipped]:
    """Its libraries, less those that are for another CUDA than the framework's."""
    known, cuda = packages.installed_as(held.name), versions.parts(_cuda(stack))[:2]
    if not (known and known.variants):
        return list(held.libraries)
    variants: dict[tuple[int, ...], list[Shipped]] = {}
    for library in held.libraries:
        if match := known.variants.fullmatch(library.file_name):
            variants.setdefault(tuple(map(int, match.groups())), []).append(library)
    near = sorted(release for release in variants if release[:1] == cuda[:1])
    takes_nearest = known.nearest_variant and held.version in known.nearest_variant
    if near and (takes_nearest or len(cuda) < 2):
        cuda = max((release for release in near if release <= cuda), default=near[0])
    return variants.get(cuda, [])


def _other_builds(stack: Stack, held: Contents, loaded: list[Shipped]) -> Iterator[str]:
    name, version, cuda = stack.label.framework, stack.label.version or "", _cuda(stack)
    asked = [n for n in declared.requirements([held]) if n.name == name and n.specifier]
    for need in (need for need in asked if not (need.marker and "extra" in str(need.marker))):
        if not need.specifier.contains(versions.cut(version, 3), prereleases=True):
            yield f"is built for {name}{need.specifier}, and this is {version}"
    built = held.built_with.get(name)
    if built and not asked and not versions.agree(versions.minor(built), version):
        yield f"is built for {name} {built}, and this is {version}"
    known = packages.installed_as(held.name)
    if not (known and known.framework == name and cuda):
        return
    if known.variants and not loaded:
        yield f"has no library for CUDA {cuda}, which {stack.title} is built for"
    is_strict = known.same_cuda_minor and held.version in known.same_cuda_minor
    own = held.built_with.get("cuda")
    if own and not versions.agree(versions.cut(own, 2 if is_strict else 1), cuda):
        yield f"is built for CUDA {own}, and {stack.title} for {cuda}"


def _missing(stack: Stack, held: Contents, loaded: list[Shipped]) -> Iterator[str]:
    """Of the libraries that it only names in its text, cuBLAS and cuDNN are taken to be needed."""
    beside = (stack.distributions | {held.name: held}).values()
    there = {*stack.sonames, *(n for one in beside for x in one.libraries for n in x.names)}
    for library in loaded:
        # A wheel may have the link taken out, and load the library from Python first.
        for soname in (*library.needed, *library.imports):
            is_needed = sonames.is_nvidia_s(soname) and not sonames.is_optional_back_end(soname)
            if is_needed and soname not in there:
                yield f"needs {soname}, which is not there"
        opened: dict[str, list[str]] = {}
        for soname in library.opens:
            if (family := libraries.family_of_file(soname)) and libraries.is_deciding(family):
                opened.setdefault(family, []).append(soname)
        for choices in opened.values():
            if there.isdisjoint(choices):
                yield f"opens {choices[0]} at run time, which is not there"


def _compilers(hardware: Hardware, held: Contents) -> Iterator[Evidence]:
    """It may hold several, and take the one that knows the GPU."""
    releases = sorted(set(held.compilers.values()), key=versions.parts)
    conflicts = [compatibility.cuda_for_gpu(hardware.facts(release)) for release in releases]
    target = f"sm_{gpu_code.architecture(hardware.gpu.capability)}"
    if None in conflicts:
        yield Evidence(str(held), Prediction.NATIVE, f"compiles kernels for {target}")
    elif conflicts and (last := conflicts[-1]):
        detail = f"compiles kernels with ptxas {releases[-1]}, which does not know {target}"
        yield Evidence(str(held), Prediction.CANNOT_RUN, detail, last.cause)


def _code(hardware: Hardware, held: Contents, loaded: list[Shipped]) -> Iterator[Evidence]:
    """Its libraries count as one, since some are only for certain GPUs. NVIDIA's do not count."""
    units: Counter[Unit] = Counter()
    for library in loaded:
        if not library.file_name.startswith(("libnv", "libnpp", "libcudnn")):
            units += distribution.binary(library, "").units
    whole = Binary(held.name, units)
    fit = gpu_code.of(whole, hardware.gpu.capability, hardware.toolkit.ptx)
    if fit is None:
        return
    # The runtime is often linked in, and then only the PTX tells which CUDA that is.
    made_by = (toolkit.version for toolkit in toolkits.known() if toolkit.ptx == whole.ptx_isa)
    cuda = held.built_with.get("cuda") or (next(made_by, None) if whole.ptx_isa else None)
    conflict = compatibility.driver_for_cuda(hardware.facts(cuda))
    if conflict and conflict.blocks:
        detail = f"is built for CUDA {cuda}, which driver {hardware.driver} is too old for"
        yield Evidence(str(held), Prediction.CANNOT_RUN, detail, conflict.cause)
    yield Evidence(str(held), fit.prediction, fit.detail, fit.cause)


def _cuda(stack: Stack) -> str:
    """The one that the framework is built for, whichever it is given."""
    return versions.minor(stack.built_with.get("cuda") or stack.label.cuda or "")
