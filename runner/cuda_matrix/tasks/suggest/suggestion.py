"""What `matrix suggest` prints."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from cuda_matrix.model.errors import CellError
from cuda_matrix.model.result import AXES
from cuda_matrix.report.wording import own_notes
from cuda_matrix.support import versions
from cuda_matrix.support.errors import ExitCode
from cuda_matrix.support.text import plain
from cuda_matrix.tasks.suggest.search import Search, Solution


@dataclass(frozen=True)
class Suggestion:
    search: Search
    found: Solution | None
    commands: list[str]
    # What ended the search early.
    error: CellError | None = None

    @property
    def exit_code(self) -> ExitCode:
        if self.found:
            return ExitCode.OK
        unfinished = self.error or self.search.attempts.had_errors
        return ExitCode.INCOMPLETE if unfinished else ExitCode.FAILED

    @property
    def changes(self) -> dict[str, dict[str, str]]:
        """From what is installed, if the framework is."""
        now, then = self.search.now, self.found.result.resolved if self.found else {}
        pairs = {axis: (now.get(axis), then.get(axis)) for axis in AXES} if now["version"] else {}
        # Only the framework's patch release is the user's to choose.
        return {
            axis: {"old": old, "new": new}
            for axis, (old, new) in pairs.items()
            if old
            and new
            and not versions.agree(versions.cut(old, 3 if axis == "version" else 2), new)
        }

    def to_json(self) -> dict[str, Any]:
        result, stop = self.found.result if self.found else None, self.error
        return {
            "source": "measured" if self.search.run else "predicted",
            "framework": self.search.wish.framework.name,
            "kept": self.search.wish.kept,
            "stack": result and result.resolved,
            "changes": self.changes,
            "install": self.commands,
            "result": result and result.to_json(),
            "error": stop and {"cause": stop.cause, "reason": stop.reason, "advice": stop.advice},
            "set_aside": list(map(asdict, self.search.attempts.made)),
        }

    def render(self) -> str:
        aside = [plain(f"{x.stack} ({x.by}): {x.reason}") for x in self.search.attempts.made]
        blocks = ["\n  ".join(["Set aside:", *aside])] if aside else []
        blocks.append("\n".join(map(plain, self._verdict())))
        if self.commands:
            blocks.append("\n  ".join(["Install it with:\n", *self.commands]))
        return "\n\n".join(blocks)

    def _verdict(self) -> Iterator[str]:
        search, machine = self.search, self.search.predictor.machine
        titles = {"version": search.wish.framework.title, "cuda": "CUDA", "cudnn": "cuDNN"}
        titles["python"] = "Python"
        if stop := self.error:
            yield f"The search could not go on ({stop.cause}). {stop.in_full}"
            return
        if self.found is None:
            kept = " and ".join(f"{titles[axis]} {v}" for axis, v in search.wish.kept.items())
            does = "passes" if search.run else "is predicted to run natively"
            yield f"No stack was found {f'with {kept} ' if kept else ''}that {does} on {machine}."
            if search.attempts.had_errors:
                yield "Some could not be looked at; see above."
            if search.out_of_tries:
                yield "There are more to try: raise --tries."
            elif kept:
                yield f"`matrix suggest {search.wish.framework.name}` looks with nothing kept."
            return
        result = self.found.result
        stack = ", ".join(f"{titles[a]} {result.resolved[a]}" for a in AXES if result.resolved[a])
        if search.run:
            yield f"Passes on {result.place}: {stack}."
        else:
            yield f"Predicted to run natively on {machine}: {stack}."
            yield "This is only predicted: nothing was run. Confirm it there with `matrix check`."
        if self.found.lock is None:
            yield "That is what is installed, so nothing needs to change."
        elif changes := [f"{titles[a]} {c['old']} → {c['new']}" for a, c in self.changes.items()]:
            yield f"It changes {', '.join(changes)}."
        if search.attempts.had_errors:
            yield "Some stacks that come before it could not be looked at; see above."
        yield from (f"Note, {note}." for note in own_notes(result))
