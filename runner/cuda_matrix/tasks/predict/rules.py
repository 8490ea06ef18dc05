"""What a stack's files say about a GPU and a driver. These are pure functions."""

import os
from collections.abc import Iterator
from dataclasses import replace

from cuda_matrix.analysis import gpu_code
from cuda_matrix.analysis.gpu_code import CANNOT_RUN, JIT, NATIVE
from cuda_matrix.catalog import frameworks, libraries, predictions, toolkits
from cuda_matrix.model.lock import Note
from cuda_matrix.support import versions
from cuda_matrix.system.binaries.model import Binary
from cuda_matrix.tasks.predict import tables
from cuda_matrix.tasks.predict.evidence import UNKNOWN, Evidence
from cuda_matrix.tasks.predict.machine import Hardware
from cuda_matrix.tasks.predict.stack import Stack

# Before it, the minor is part of the sonames.
FIRST_CUDA_WITH_STABLE_SONAMES = 11


def evidence(machine: Hardware, stack: Stack) -> Iterator[Evidence]:
    """The deepest cause first."""
    yield from tables.evidence(machine, stack.label.cuda, stack.label.cudnn)
    for path, problem in stack.unreadable.items():
        broken = problem.startswith("is damaged")
        outcome = (
            (CANNOT_RUN, problem, "library-missing") if broken else (UNKNOWN, problem, "unknown")
        )
        yield Evidence(os.path.basename(path), *outcome, "Install it again." * broken)
    yield from _framework(machine, stack)
    if not stack.unreadable:
        yield from _needs(stack)
    yield from _versions(stack)
    for family, binaries in stack.families.items():
        if predictions.is_deciding(family):
            found = list(_code(machine, stack, binaries))
            detail = "holds no GPU code that can be read"
            yield from found or [Evidence(f"lib{family}", UNKNOWN, detail, "unknown")]
    yield from _compiler(machine, stack)


def optional_parts(machine: Hardware, stack: Stack) -> Iterator[Note]:
    """They decide nothing, but whoever uses one will want to know."""
    binaries = list(stack.optional)
    for family, files in stack.families.items():
        if not (predictions.is_deciding(family) or predictions.is_opaque(family)):
            binaries += files
    found = list(_code(machine, stack, binaries))
    for prediction, what in ((CANNOT_RUN, "no code"), (JIT, "only PTX")):
        if names := sorted({item.part for item in found if item.prediction == prediction}):
            yield Note("optional-part", f"there is {what} for this GPU in {', '.join(names)}")


def _code(machine: Hardware, stack: Stack, binaries: list[Binary]) -> Iterator[Evidence]:
    for binary in binaries:
        found = gpu_code.of(binary, machine.gpu.capability, machine.toolkit.ptx)
        if found is None:
            continue
        item = Evidence(os.path.basename(binary.path), found.prediction, found.detail, found.cause)
        if found.cause == "driver-too-old":
            item = replace(item, advice="Upgrade the driver, or use a build with native code.")
        elif found.prediction != NATIVE:
            too_old = found.cause == "gpu-too-old"
            item = replace(item, advice=tables.gpu_advice(machine, stack.label.cuda, too_old))
        yield replace(item, binary=binary)


def _framework(machine: Hardware, stack: Stack) -> Iterator[Evidence]:
    found = list(_code(machine, stack, stack.core or []))
    yield from found
    if found or stack.unreadable or not predictions.traits(stack.label.framework).kernels:
        return
    if stack.core is None:
        yield Evidence(
            _title(stack), UNKNOWN, "has no folder on the import path to read", "unknown"
        )
    else:
        detail, advice = (
            "holds no GPU code, so it is not a CUDA build",
            "Install a CUDA build of it.",
        )
        yield Evidence(_title(stack), CANNOT_RUN, detail, "library-missing", advice)


def _needs(stack: Stack) -> Iterator[Evidence]:
    advice = "Use the CUDA and cuDNN that the framework asks for."
    for need in stack.unmet:
        user = os.path.basename(need.needed_by[0])
        if need.symbols:
            names = ", ".join(symbol.partition("@")[0] for symbol in need.symbols[:3])
            detail = f"lacks {names}, which {user} needs"
            yield Evidence(need.soname, CANNOT_RUN, detail, "library-mismatch", advice)
        else:
            detail = f"is not there, and {user} needs it"
            yield Evidence(need.soname, CANNOT_RUN, detail, "library-missing", advice)
    named = {libraries.family_of_file(need.soname) for need in stack.unmet}
    for family in predictions.traits(stack.label.framework).loads:
        if family not in (*stack.families, *named):
            detail = f"is not there in a version that {_title(stack)} can load"
            yield Evidence(f"lib{family}", CANNOT_RUN, detail, "library-missing", advice)


def _versions(stack: Stack) -> Iterator[Evidence]:
    label = stack.label
    tested = frameworks.get(label.framework).tested_with(label.version or "0")
    old = tested and versions.major(tested.cuda) < FIRST_CUDA_WITH_STABLE_SONAMES
    # 10.1 and 10.2 share most of theirs, though not the runtime's.
    if tested and old and label.cuda and not versions.agree(label.cuda, tested.cuda):
        detail = f"loads CUDA {tested.cuda} by name, and this is {label.cuda}"
        yield Evidence(
            _title(stack), CANNOT_RUN, detail, "library-missing", f"Use CUDA {tested.cuda}."
        )
    built = stack.built_for_cudnn
    if built and label.cudnn and label.cudnn not in versions.Span(built, versions.cut(built, 1)):
        detail = f"is built for cuDNN {built}, and refuses {label.cudnn}"
        advice = f"Use cuDNN {built}, or a later one of that major."
        yield Evidence(_title(stack), CANNOT_RUN, detail, "library-mismatch", advice)


def _compiler(machine: Hardware, stack: Stack) -> Iterator[Evidence]:
    wheel = predictions.traits(stack.label.framework).compiler
    toolkit = toolkits.find(stack.compiler)
    if wheel is None or toolkit is None or toolkit.gpus is None:
        return
    capability = machine.gpu.capability
    part, target = (
        f"{predictions.compiler_title(wheel)} {toolkit.version}",
        gpu_code.architecture(capability),
    )
    too_old = toolkit.dropped(capability)
    advice = tables.gpu_advice(machine, toolkit.version, too_old)
    if toolkit.compiles_for(capability):
        yield Evidence(part, NATIVE, f"compiles kernels for sm_{target}")
    elif too_old:
        yield Evidence(
            part, CANNOT_RUN, f"no longer compiles for sm_{target}", "gpu-too-old", advice
        )
    else:
        detail = f"does not know sm_{target}, so kernels made at run time are PTX at best"
        yield Evidence(part, JIT, detail, advice=advice)


def _title(stack: Stack) -> str:
    return f"{frameworks.get(stack.label.framework).title} {stack.label.version or ''}".strip()
