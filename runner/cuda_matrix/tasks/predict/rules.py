"""What a stack's files say about a GPU and a driver. These are pure functions."""

import os
from collections.abc import Iterator
from dataclasses import replace

from cuda_matrix.analysis import compatibility, gpu_code
from cuda_matrix.catalog import frameworks, libraries, toolkits
from cuda_matrix.model.enums import Cause, Prediction
from cuda_matrix.model.finding import Message, message
from cuda_matrix.model.lock import Note
from cuda_matrix.support import versions
from cuda_matrix.system.binaries.model import Binary, Damaged
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.evidence import Evidence
from cuda_matrix.tasks.predict.hardware import Hardware
from cuda_matrix.tasks.predict.stack import Stack

# Before it, the minor is part of the sonames.
FIRST_CUDA_WITH_STABLE_SONAMES = 11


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
    yield from _versions(stack)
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
    yield from found
    if found or stack.unreadable or not frameworks.get(stack.label.framework).binaries.kernels:
        return
    if stack.core is None:
        yield Evidence(
            _title(stack),
            Prediction.UNKNOWN,
            "has no folder on the import path to read",
            Cause.UNKNOWN,
        )
    else:
        detail = "holds no GPU code, so it is not a CUDA build"
        yield _missing(_title(stack), detail, message("use-cuda-build"))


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
            detail = f"is not there in a version that {_title(stack)} can load"
            yield _missing(f"lib{family}", detail, advice)


def _versions(stack: Stack) -> Iterator[Evidence]:
    label = stack.label
    tested = frameworks.get(label.framework).tested_with(label.version or "0")
    old = tested and versions.major(tested.cuda) < FIRST_CUDA_WITH_STABLE_SONAMES
    # 10.1 and 10.2 share most of theirs, though not the runtime's.
    if tested and old and label.cuda and not versions.agree(label.cuda, tested.cuda):
        detail = f"loads CUDA {tested.cuda} by name, and this is {label.cuda}"
        yield _missing(_title(stack), detail, message("use-cuda", cuda=tested.cuda))
    built = stack.built_for_cudnn
    if built and label.cudnn and label.cudnn not in versions.Span(built, versions.cut(built, 1)):
        detail = f"is built for cuDNN {built}, and refuses {label.cudnn}"
        advice = message("use-cudnn-from", cudnn=built)
        yield Evidence(_title(stack), Prediction.CANNOT_RUN, detail, Cause.LIBRARY_MISMATCH, advice)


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


def _title(stack: Stack) -> str:
    return f"{frameworks.get(stack.label.framework).title} {stack.label.version or ''}".strip()
