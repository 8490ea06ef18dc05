"""A diagnosis as people read it."""

import textwrap

from cuda_matrix.catalog import symptoms
from cuda_matrix.model.cell import Shape
from cuda_matrix.model.enums import Cause
from cuda_matrix.tasks.diagnose.facts import LogFacts
from cuda_matrix.tasks.diagnose.reasoning import Diagnosis


def render(diagnosis: Diagnosis, width: int) -> str:
    def wrap(text: str, first: str = "") -> str:
        return textwrap.fill(
            text,
            width,
            initial_indent=first,
            subsequent_indent=" " * len(first),
            break_long_words=False,
            break_on_hyphens=False,
        )

    digits = max((len(str(quote.number)) for quote in diagnosis.evidence), default=0)
    blocks = [
        wrap(f"{diagnosis.cause}: {diagnosis.reason}"),
        "\n".join(f"  {quote.number:>{digits}} | {quote.text}" for quote in diagnosis.evidence),
    ]
    if diagnosis.facts and (found := _facts(diagnosis.facts)):
        blocks.append(wrap(f"The log gives: {found}."))
    if diagnosis.cause != Cause.UNKNOWN:
        blocks.append(wrap(diagnosis.advice))
        if diagnosis.candidates:
            others = " or ".join(diagnosis.candidates)
            blocks.append(wrap(f"If not, it may be {others}; `{diagnosis.command}` tells which."))
    else:
        room = max(map(len, diagnosis.candidates), default=0)
        meanings = [
            wrap(symptoms.causes()[cause].meaning, f"  {cause:{room}}  ")
            for cause in diagnosis.candidates
        ]
        blocks += ["\n".join(["It may be:", *meanings]) if meanings else "", wrap(diagnosis.advice)]
    if diagnosis.shapes:
        blocks.append("To replay what failed in every cell, add this to matrix.yaml:")
        blocks.append("\n".join(["shapes:", *map(_entry, diagnosis.shapes)]))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _facts(facts: LogFacts) -> str:
    capability = next(iter(facts.capabilities), None)
    named = {
        "{}": facts.gpu,
        "compute capability {}": capability,
        "CUDA {}": facts.cuda,
        "cuDNN {}": facts.cudnn,
        "driver {}": facts.driver,
        "a driver for CUDA {}": facts.driver_cuda,
    }
    parts = [wording.format(fact.value) for wording, fact in named.items() if fact]
    if facts.free_bytes:
        parts.append(f"{facts.free_bytes.value >> 20} MiB free")
    return ", ".join(parts)


def _entry(shape: Shape) -> str:
    batch = f", batch: {shape.batch}" if shape.batch > 1 else ""
    return f"  - {{m: {shape.m}, n: {shape.n}, k: {shape.k}{batch}, dtype: {shape.dtype}}}"
