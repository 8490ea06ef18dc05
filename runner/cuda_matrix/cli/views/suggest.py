"""A suggestion as people read it."""

from collections.abc import Iterator

from cuda_matrix.catalog import frameworks
from cuda_matrix.model.cell import TITLES
from cuda_matrix.report.wording import own_notes
from cuda_matrix.support.text import plain
from cuda_matrix.tasks.suggest.suggestion import Suggestion


def render(suggestion: Suggestion) -> str:
    aside = [plain(f"{x.stack} ({x.by}): {x.reason}") for x in suggestion.set_aside]
    blocks = ["\n  ".join(["Set aside:", *aside])] if aside else []
    blocks.append("\n".join(map(plain, _verdict(suggestion))))
    if suggestion.install:
        blocks.append("\n  ".join(["Install it with:\n", *suggestion.install]))
    return "\n\n".join(blocks)


def _verdict(suggestion: Suggestion) -> Iterator[str]:
    titles = TITLES | {"version": frameworks.get(suggestion.framework).title}
    result, hardware = suggestion.result, suggestion.hardware
    if stop := suggestion.error:
        yield f"The search could not go on ({stop.cause}). {stop.in_full}"
        return
    if result is None:
        kept = " and ".join(f"{titles[axis]} {v}" for axis, v in suggestion.kept.items())
        does = "passes" if suggestion.measured else "is predicted to run natively"
        yield f"No stack was found {f'with {kept} ' if kept else ''}that {does} on {hardware}."
        if suggestion.had_errors:
            yield "Some could not be looked at; see above."
        if suggestion.out_of_tries:
            yield "There are more to try: raise --tries."
        elif kept:
            yield f"`matrix suggest {suggestion.framework}` looks with nothing kept."
        return
    stack = ", ".join(f"{titles[axis]} {v}" for axis, v in result.versions.items() if v)
    if suggestion.measured:
        yield f"Passes on {result.place}: {stack}."
    else:
        yield f"Predicted to run natively on {hardware}: {stack}."
        yield "This is only predicted: nothing was run. Confirm it there with `matrix check`."
    changes = [f"{titles[a]} {c['old']} → {c['new']}" for a, c in suggestion.changes.items()]
    if not suggestion.install:
        yield "That is what is installed, so nothing needs to change."
    elif changes:
        yield f"It changes {', '.join(changes)}."
    if suggestion.had_errors:
        yield "Some stacks that come before it could not be looked at; see above."
    yield from (f"Note, {note}." for note in own_notes(result))
