"""The sentences that every format says alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cuda_matrix.model.result import LABELS, Result
from cuda_matrix.support.text import followed, plain

MOST_IDS_IN_A_NOTE = 2


def counts(results: Sequence[Result]) -> dict[str, int]:
    found = Counter(result.label for result in results)
    order = ("pass", *LABELS[: LABELS.index("pass")], "predicted native", *LABELS)
    return {label: found[label] for label in order if found[label]}


def tally(results: Sequence[Result]) -> str:
    return ", ".join(f"{n} {verdict}" for verdict, n in counts(results).items()) or "No results."


def not_passed(results: Iterable[Result]) -> list[Result]:
    """So every prediction, too."""
    found = (result for result in results if result.label != "pass")
    return sorted(found, key=lambda result: LABELS.index(result.label))


def story(result: Result) -> str:
    """The verdict, why, and what to do."""
    cause = "" if result.cause == "none" else f" ({result.cause})"
    expected = f" Expected: {result.expected}" if result.expected else ""
    return plain(f"{result.label}{cause}. {followed(result.reason, result.advice)}{expected}")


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
