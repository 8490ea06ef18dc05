"""The sentences that every format says alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cuda_matrix.model.enums import Cause, Prediction, Verdict
from cuda_matrix.model.result import LABELS, Result
from cuda_matrix.support.text import followed, plain, printable

MOST_IDS_IN_A_NOTE = 2


def counts(results: Sequence[Result]) -> dict[str, int]:
    found = Counter(result.label for result in results)
    order = (Verdict.PASS, *Verdict, f"predicted {Prediction.NATIVE}", *LABELS)
    return {label: found[label] for label in order if found[label]}


def tally(results: Sequence[Result]) -> str:
    return ", ".join(f"{n} {verdict}" for verdict, n in counts(results).items()) or "No results."


def not_passed(results: Iterable[Result]) -> list[Result]:
    """So every prediction, too."""
    found = (result for result in results if result.verdict != Verdict.PASS)
    return sorted(found, key=lambda result: LABELS.index(result.label))


def story(result: Result, label: str | None = None) -> str:
    """The verdict, why, and what to do. `label` is the verdict as it is to be shown."""
    cause = "" if result.cause == Cause.NONE else f" ({result.cause})"
    expected = f" Expected: {result.expected}" if result.expected else ""
    rest = plain(f"{followed(result.reason, result.advice)}{expected}")
    return f"{label or result.label}{printable(cause)}. {rest}".rstrip()


def notes(results: Sequence[Result]) -> Iterator[str]:
    """Each once, with the cells that have it."""
    cells: dict[tuple[str, str], dict[str, None]] = {}
    for result in results:
        for note in result.notes:
            cells.setdefault((note["kind"], note["text"]), {})[result.id] = None
    for (kind, text), ids in cells.items():
        names = ", ".join(ids) if len(ids) <= MOST_IDS_IN_A_NOTE else f"{len(ids)} cells"
        yield plain(f"note ({kind}) on {names}: {text}.")


def own_notes(result: Result) -> list[str]:
    return [plain(f"{note['kind']}: {note['text']}") for note in result.notes]
