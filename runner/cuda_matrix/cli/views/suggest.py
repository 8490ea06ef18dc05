"""A suggestion as people read it."""

from collections.abc import Iterator
from dataclasses import replace

from cuda_matrix.catalog import frameworks
from cuda_matrix.model.cell import TITLES
from cuda_matrix.model.enums import Prediction
from cuda_matrix.report.wording import own_notes
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.support.text import plain
from cuda_matrix.tasks.suggest.patch import Patch
from cuda_matrix.tasks.suggest.suggestion import Suggestion


def render(suggestion: Suggestion) -> str:
    aside = [plain(f"{x.stack} ({x.by}): {x.reason}") for x in suggestion.set_aside]
    blocks = ["\n  ".join(["Set aside:", *aside])] if aside else []
    blocks.append("\n".join(map(plain, _verdict(suggestion))))
    if suggestion.install:
        blocks.append("\n  ".join(["Install it with:\n", *suggestion.install]))
    if suggestion.patch:
        blocks += _changes(suggestion.patch, suggestion.written)
    return "\n\n".join(blocks)


def _changes(patch: Patch, written: bool) -> Iterator[str]:
    if patch.files:
        yield hide_credentials(patch.diff.replace("\r\n", "\n").rstrip("\n"))
        yield "\n".join(plain(f"{edit.where}: {edit.reason}.") for edit in patch.edits)
        yield "These changes are written." if written else "Apply this with --write."
    if patch.by_hand:
        yield "\n  ".join(["Left to you:", *map(plain, patch.by_hand)])
    if patch.refresh:
        yield "\n  ".join(["Then refresh what is locked:", *map(plain, patch.refresh)])
    if not (patch.files or patch.by_hand or patch.refresh):
        yield "That is the project as it is, so nothing needs to change."


def _verdict(suggestion: Suggestion) -> Iterator[str]:
    titles = TITLES | {"version": frameworks.get(suggestion.framework).title}
    result, hardware = suggestion.result, " and ".join(map(str, suggestion.machines))
    if stop := suggestion.error:
        yield f"The search could not go on ({stop.cause}). {stop.in_full}"
        return
    if result is None:
        kept = " and ".join(f"{titles.get(axis, axis)} {v}" for axis, v in suggestion.kept.items())
        does = "passes" if suggestion.measured else "is predicted to run natively"
        yield f"No stack was found {f'with {kept} ' if kept else ''}that {does} on {hardware}."
        if suggestion.blocked_by:
            yield f"It is blocked by {', '.join(suggestion.blocked_by)}; see above."
        if suggestion.had_errors:
            yield "Some could not be looked at; see above."
        if suggestion.out_of_tries:
            yield "There are more to try: raise --tries."
        elif kept and not suggestion.project:
            yield f"`matrix suggest {suggestion.framework}` looks with nothing kept."
        return
    stack = ", ".join(f"{titles[axis]} {v}" for axis, v in result.versions.items() if v)
    if suggestion.measured:
        yield f"Passes on {result.place}: {stack}."
    else:
        yield f"Predicted to run natively on {hardware}: {stack}."
        yield "This is only predicted: nothing was run. Confirm it there with `matrix check`."
        unjudged = (x for x in result.evidence if x["prediction"] == Prediction.UNKNOWN)
        yield from (f"Not judged: {item['part']} {item['detail']}." for item in unjudged)
    changes = [f"{titles[a]} {c['old']} → {c['new']}" for a, c in suggestion.changes.items()]
    if not (suggestion.install or suggestion.project):
        yield "That is what is installed, so nothing needs to change."
    elif changes:
        yield f"It changes {', '.join(changes)}."
    if suggestion.had_errors:
        yield "Some stacks that come before it could not be looked at; see above."
    # The diff says what has moved.
    others = replace(result, notes=[note for note in result.notes if note["kind"] != "moved"])
    yield from (f"Note, {note}." for note in own_notes(others))
