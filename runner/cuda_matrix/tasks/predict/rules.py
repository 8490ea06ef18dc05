"""What a stack's files say about a GPU and a driver. These are pure functions."""

import os
from collections.abc import Iterator
from dataclasses import replace

from cuda_matrix.analysis import compatibility, gpu_code
from cuda_matrix.catalog import contents, frameworks, libraries, toolkits
from cuda_matrix.catalog.contents import Contents
from cuda_matrix.model.enums import Cause, Prediction
from cuda_matrix.model.finding import Message, message
from cuda_matrix.model.lock import Note
from cuda_matrix.support import versions
from cuda_matrix.support.versions import Span
from cuda_matrix.system.binaries import distribution
from cuda_matrix.system.binaries.model import Binary, Damaged
from cuda_matrix.tasks.predict import declared, tables
from cuda_matrix.tasks.predict.evidence import Evidence
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.stack import Stack

# Before it, the minor is part of the sonames.
FIRST_CUDA_WITH_STABLE_SONAMES = 11
# A framework that states the sonames of these leaves the GPU alone if one is missing.
OPENED_AT_START = ("cudart", "cublas", "cufft", "cusolver", "cusparse", "cudnn")


def evidence(hardware: Hardware, stack: Stack) -> Iterator[Evidence]:
    """The deepest cause first."""
    yield from tables.evidence(hardware.facts(stack.label.cuda, stack.label.cudnn))
    for path, problem in stack.unreadable.items():
        name = os.path.basename(path)
        if isinstance(problem, Damaged):
            yield _missing(name, str(problem), message("reinstall"))
        else:
            yield Evidence(name, Prediction.UNKNOWN, str(problem), Cause.UNKNOWN)
    yield from _framework(hardware, stack)
    if not stack.unreadable:
        yield from _needs(stack)
        yield from _opened(stack)
    yield from _versions(stack)
    yield from _floors(stack)
    for family, binaries in stack.families.items():
        if libraries.is_deciding(family):
            found = list(_code(hardware, stack, binaries))
            detail = "holds no GPU code that can be read"
            yield from found or [
                Evidence(f"lib{family}", Prediction.UNKNOWN, detail, Cause.UNKNOWN)
            ]
    yield from _compiler(hardware, stack)


def optional_parts(hardware: Hardware, stack: Stack) -> Iterator[Note]:
    """They decide nothing, but whoever uses one will want to know."""
    binaries = list(stack.optional)
    for family, files in stack.families.items():
        if libraries.families()[family].code == "optional":
            binaries += files
    found = list(_code(hardware, stack, binaries))
    for prediction, what in ((Prediction.CANNOT_RUN, "no code"), (Prediction.JIT, "only PTX")):
        if names := sorted({item.part for item in found if item.prediction == prediction}):
            yield Note("optional-part", f"there is {what} for this GPU in {', '.join(names)}")


def _code(hardware: Hardware, stack: Stack, binaries: list[Binary]) -> Iterator[Evidence]:
    for binary in binaries:
        found = gpu_code.of(binary, hardware.gpu.capability, hardware.toolkit.ptx)
        if found is None:
            continue
        item = Evidence(os.path.basename(binary.path), found.prediction, found.detail, found.cause)
        if found.cause == Cause.DRIVER_TOO_OLD:
            item = replace(item, advice=message("newer-driver-or-build"))
        elif found.prediction != Prediction.NATIVE:
            cause = Cause.GPU_TOO_NEW if found.cause == Cause.NONE else found.cause
            advice = compatibility.gpu_advice(cause, hardware.facts(stack.label.cuda))
            item = replace(item, advice=advice)
        yield replace(item, binary=binary)


def _framework(hardware: Hardware, stack: Stack) -> Iterator[Evidence]:
    found = list(_code(hardware, stack, stack.core or []))
    yield from (_with_nearest(item, hardware, stack) for item in found)
    if found or stack.unreadable or not frameworks.get(stack.label.framework).binaries.kernels:
        return
    if stack.core is None:
        yield Evidence(
            stack.title,
            Prediction.UNKNOWN,
            "has no folder on the import path to read",
            Cause.UNKNOWN,
        )
    else:
        detail = "holds no GPU code, so it is not a CUDA build"
        yield _missing(stack.title, detail, message("use-cuda-build"))


def _with_nearest(item: Evidence, hardware: Hardware, stack: Stack) -> Evidence:
    """Names the nearest catalogued release in which this file has native code."""

    def fits(release: Contents) -> Iterator[bool]:
        for library in (one for one in release.libraries if one.file_name == item.part):
            fit = gpu_code.of(distribution.binary(library, ""), hardware.gpu.capability)
            yield fit is not None and fit.prediction == Prediction.NATIVE

    holders = (part for part in stack.framework if item.advice and list(fits(part)))
    other = next((x for part in holders for x in contents.nearest(part) if any(fits(x))), None)
    advice = message("use-framework-release", advice=item.advice, release=str(other))
    return replace(item, advice=advice) if other else item


def _needs(stack: Stack) -> Iterator[Evidence]:
    advice = message("use-what-it-asks-for")
    for need in stack.unmet:
        user = os.path.basename(need.needed_by[0])
        if need.symbols:
            names = ", ".join(symbol.partition("@")[0] for symbol in need.symbols[:3])
            detail = f"lacks {names}, which {user} needs"
            yield Evidence(
                need.soname, Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISMATCH, advice
            )
        else:
            detail = f"is not there, and {user} needs it"
            yield _missing(need.soname, detail, advice)
    named = {libraries.family_of_file(need.soname) for need in stack.unmet}
    for family in frameworks.get(stack.label.framework).binaries.loads:
        if family not in (*stack.families, *named):
            detail = f"is not there in a version that {stack.title} can load"
            yield _missing(f"lib{family}", detail, advice)


def _opened(stack: Stack) -> Iterator[Evidence]:
    """A framework that looks among NVIDIA's wheels by itself must look in each."""
    files = [library for part in stack.framework for library in part.libraries]
    opener = frameworks.get(stack.label.framework).binaries.opener
    searched = [
        folder.partition("/nvidia/")[2]
        for library in files
        for folder in library.search
        if library.file_name == opener and "/nvidia/" in folder
    ]
    for family in (family for family in OPENED_AT_START if family in stack.built_with):
        soname = f"lib{family}.so.{stack.built_with[family]}"
        if soname not in stack.sonames:
            detail = f"is not there, and {stack.title} opens it"
            yield _missing(soname, detail, message("use-what-it-asks-for"))
        for binary in stack.families.get(family, [])[:1]:
            folder = os.path.dirname(binary.path).partition("/nvidia/")[2]
            if searched and folder and folder not in searched:
                detail = f"does not look for {soname} in nvidia/{folder}, where its wheel has it"
                yield _missing(stack.title, detail, message("set-library-path"))


def _versions(stack: Stack) -> Iterator[Evidence]:
    label = stack.label
    tested = frameworks.get(label.framework).tested_with(label.version or "0")
    old = tested and versions.major(tested.cuda) < FIRST_CUDA_WITH_STABLE_SONAMES
    # 10.1 and 10.2 share most of theirs, though not the runtime's.
    if tested and old and label.cuda and not versions.agree(label.cuda, tested.cuda):
        detail = f"loads CUDA {tested.cuda} by name, and this is {label.cuda}"
        yield _missing(stack.title, detail, message("use-cuda", cuda=tested.cuda))
    built = stack.built_for_cudnn
    if built and label.cudnn and label.cudnn not in Span(built, versions.cut(built, 1)):
        detail = f"is built for cuDNN {built}, and refuses {label.cudnn}"
        advice = message("use-cudnn-from", cudnn=built)
        yield Evidence(stack.title, Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISMATCH, advice)


def _floors(stack: Stack) -> Iterator[Evidence]:
    checked = frameworks.get(stack.label.framework).binaries.checks_floors
    for name, floor in declared.floors(stack.framework).items():
        found = stack.distributions.get(name)
        if (
            found
            and libraries.family_of_wheel(name) in checked
            and found.version not in Span(floor)
        ):
            detail = f"needs {name} {floor} or newer, and refuses {found.version}"
            advice = message("use-what-it-asks-for")
            yield Evidence(
                stack.title, Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISMATCH, advice
            )


def _compiler(hardware: Hardware, stack: Stack) -> Iterator[Evidence]:
    compiler = frameworks.get(stack.label.framework).binaries.compiler
    toolkit = toolkits.find(stack.compiler)
    if compiler is None or toolkit is None or toolkit.gpus is None:
        return
    part, target = (
        f"{compiler.title} {toolkit.version}",
        gpu_code.architecture(hardware.gpu.capability),
    )
    conflict = compatibility.cuda_for_gpu(hardware.facts(toolkit.version))
    if conflict is None:
        yield Evidence(part, Prediction.NATIVE, f"compiles kernels for sm_{target}")
    elif conflict.blocks:
        detail = f"no longer compiles for sm_{target}"
        yield Evidence(part, Prediction.CANNOT_RUN, detail, conflict.cause, conflict.advice)
    else:
        detail = f"does not know sm_{target}, so kernels made at run time are PTX at best"
        yield Evidence(part, Prediction.JIT, detail, advice=conflict.advice)


def _missing(part: str, detail: str, advice: Message) -> Evidence:
    return Evidence(part, Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISSING, advice)
