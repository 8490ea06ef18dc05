"""The sentences that every format says alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from cuda_matrix.catalog import features
from cuda_matrix.model.enums import Cause, Prediction, Verdict
from cuda_matrix.model.result import LABELS, IssueEntry, Result
from cuda_matrix.support.text import followed, plain, printable, sentence

MOST_IDS_IN_A_NOTE = 2
# Its kind and its text.
Remark = tuple[str, str]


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


def packages(result: Result) -> str:
    """Its GPU packages by their state, as in "ok: torchvision, triton; failed: xformers"."""
    states: dict[str, list[str]] = {}
    for name, state in result.features.items():
        if name not in features.known():
            states.setdefault(state, []).append(name)
    return plain("; ".join(f"{state}: {', '.join(names)}" for state, names in states.items()))


def issue(entry: IssueEntry) -> str:
    fix = f"Fixed in {entry['fixed_in']}." if entry.get("fixed_in") else "No fix is known."
    parts = [sentence(entry.get("summary") or entry["id"]), fix, entry.get("workaround")]
    return plain(" ".join(filter(None, parts)))


def issues(results: Iterable[Result]) -> Iterator[str]:
    """Each once, with the cells that have it."""
    found = ((result.id, (one["id"], issue(one))) for result in results for one in result.issues)
    for (name, text), cells in _with_cells(found):
        yield plain(f"known issue ({name}) on {cells}: {text}")


def story(result: Result, label: str | None = None) -> str:
    """The verdict, why, and what to do. `label` is the verdict as it is to be shown."""
    cause = "" if result.cause == Cause.NONE else f" ({result.cause})"
    expected = f" Expected: {result.expected}" if result.expected else ""
    rest = plain(f"{followed(result.reason, result.advice)}{expected}")
    return f"{label or result.label}{printable(cause)}. {rest}".rstrip()


def notes(results: Sequence[Result]) -> Iterator[str]:
    """Each once, with the cells that have it."""
    found = ((r.id, (note["kind"], note["text"])) for r in results for note in r.notes)
    for (kind, text), cells in _with_cells(found):
        yield plain(f"note ({kind}) on {cells}: {text}.")


def _with_cells(found: Iterable[tuple[str, Remark]]) -> Iterator[tuple[Remark, str]]:
    cells: dict[Remark, dict[str, None]] = {}
    for cell, remark in found:
        cells.setdefault(remark, {})[cell] = None
    for remark, ids in cells.items():
        yield remark, ", ".join(ids) if len(ids) <= MOST_IDS_IN_A_NOTE else f"{len(ids)} cells"


def own_notes(result: Result) -> list[str]:
    return [plain(f"{note['kind']}: {note['text']}") for note in result.notes]


def own_issues(result: Result) -> list[str]:
    return [plain(f"{one['id']}: {issue(one)}") for one in result.issues]
