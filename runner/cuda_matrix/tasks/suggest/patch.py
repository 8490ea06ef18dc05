"""The changes to a project's own files that an upgrade takes."""

import contextlib
import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from packaging.specifiers import InvalidSpecifier

from cuda_matrix.config.projects import combine, files, pip
from cuda_matrix.config.projects.found import Found
from cuda_matrix.config.projects.rewriting import Move, code_of, rewritten
from cuda_matrix.model.cell import TITLES
from cuda_matrix.resolve import moving
from cuda_matrix.support import files as disk
from cuda_matrix.support import versions
from cuda_matrix.tasks.suggest.upgrade import Upgrade

REFRESH = {
    "uv.lock": "uv lock",
    "poetry.lock": "poetry lock",
    "pdm.lock": "pdm lock --update-reuse",
    "Pipfile.lock": "pipenv lock",
}
MADE_BY = re.compile(r"(?m)^# +((?:uv (?:pip compile|export)|pip-compile)\b.*)")
# The CUDA of a build, in its tag or in the name of its index.
BUILD = re.compile(r"(?:(?<=\+)|(?<=/whl/)|(?<=torch-))cu\d{2,3}\b")


@dataclass(frozen=True)
class Edit:
    # FILE:LINE
    where: str
    reason: str


@dataclass
class Patch:
    root: Path
    # The old and the new content of each file.
    files: dict[Path, tuple[bytes, bytes]] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)
    # What no line can be changed for, and the commands that bring lock files up to date.
    by_hand: list[str] = field(default_factory=list)
    refresh: list[str] = field(default_factory=list)

    @property
    def diff(self) -> str:
        lines = list[str]()
        for path, contents in self.files.items():
            name = os.path.relpath(path, self.root)
            old, new = (_lines(content, "replace") for content in contents)
            lines += difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", n=2)
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in lines
        )

    def write(self) -> None:
        disk.replace_all(self.files)


def of(place: Path, upgrade: Upgrade) -> Patch:
    patch = Patch(place if place.is_dir() else place.parent)
    if not (upgrade.moves or upgrade.axes):
        return patch
    done, said = set[Path](), set[str]()
    sources = combine.sources_of(place, patch.root)[0]
    for source in sources:
        if commands := _refresh(source):
            patch.refresh += commands
            if (written := source.path.with_suffix(".in")).exists() and written != source.path:
                sources.append(files.read(written, patch.root, pip.read))
            continue
        changed = set[str]()
        for path in (path for path in source.texts if path.resolve() not in done):
            done.add(path.resolve())
            changed |= _edit(patch, source, path, upgrade)
        said |= changed
        patch.by_hand += _left(patch, source, upgrade, changed)
    for move in (move for move in upgrade.moves if move.is_forced and move.name not in said):
        if not any(line.endswith(f"{move}: {move.reason}.") for line in patch.by_hand):
            _append(patch, sources, move)
    patch.by_hand = list(dict.fromkeys([*patch.by_hand, *upgrade.by_hand]))
    return patch


def _refresh(source: Found) -> list[str]:
    """For a file that a program makes, and that no hand should edit."""
    if source.is_lock:
        return [REFRESH.get(source.path.name, f"# make {source.at()} again")]
    text = source.texts.get(source.path, "")
    if made := MADE_BY.search(text):
        return [made[1].strip()]
    return [f"# make {source.at()} again, for its hashes"] * ("--hash=" in text)


def _edit(patch: Patch, source: Found, path: Path, upgrade: Upgrade) -> set[str]:
    """The names that it has moved."""
    old, python = path.read_bytes(), versions.minor(upgrade.lock.python)
    listed = {(need.name, need.where) for need in source.needs}
    hinted = {(hint.axis, hint.where) for hint in source.hints if not source.is_recipe}
    lines, changed = [], set()
    for number, line in enumerate(_lines(old, "surrogateescape"), start=1):
        where, reasons = source.at(number, path), list[str]()
        for move in upgrade.moves:
            with contextlib.suppress(InvalidSpecifier):
                new = rewritten(line, move, python, (move.name, where) in listed)
                if new != line:
                    line, reasons = new, [*reasons, f"{move}: {move.reason}"]
                    changed.add(move.name)
        code = new = code_of(line)
        if (move_ := upgrade.axes.get("cuda")) and upgrade.build:
            new = BUILD.sub(upgrade.build, code)
            reasons += [f"{move_}: {move_.reason}"] * (new != code and not reasons)
        is_python = {("python", where), ("python", source.at(path=path))} & hinted
        if (move_ := upgrade.axes.get("python")) and is_python and move_.old:
            before, new = new, re.sub(rf"\b{re.escape(move_.old)}(\.\d+)?\b", python, new)
            reasons += [f"{move_}: {move_.reason}"] * (new != before)
        lines.append(new + line[len(code) :])
        patch.edits += [Edit(where, reason) for reason in reasons]
    if (content := "".join(lines).encode(errors="surrogateescape")) != old:
        patch.files[path] = old, content
    return changed


def _left(patch: Patch, source: Found, upgrade: Upgrade, changed: set[str]) -> Iterator[str]:
    """Such as a wheel's URL, or an image, whose other tags cannot be checked from here."""
    moves = {move.name: move for move in upgrade.moves if move.name not in changed}
    for need in moving.for_python(source.needs, versions.minor(upgrade.lock.python)):
        move = moves.get(need.name)
        if move and (need.requirement.url or not move.new or not moving.admits(need, move.new)):
            yield f"{need.where}: {move}: {move.reason}."
    edited = {edit.where for edit in patch.edits}
    for hint in source.hints:
        move = upgrade.axes.get(hint.axis)
        is_done = hint.where in edited or f"{hint.where}:1" in edited
        if move and move.new and not is_done and not versions.agree(hint.version, move.new):
            yield f"{hint.where}: {TITLES[hint.axis]} {hint.version} → {move.new}: {move.reason}."


def _append(patch: Patch, sources: list[Found], move: Move) -> None:
    """It comes in through another package, so no line names it yet."""
    requirement = f"{move.becomes or move.name}=={move.new}"
    lists = (s for s in sources if s.path.suffix in (".txt", ".in") and s.needs and not _refresh(s))
    source = next(lists, None)
    if source is None or b"\0" in (old := source.path.read_bytes()):
        patch.by_hand.append(f"Require {requirement}: {move.reason}.")
        return
    new = patch.files.get(source.path, (old, old))[1]
    ending = b"\r\n" if b"\r\n" in old else b"\n"
    new += ending * (not new.endswith(b"\n")) + requirement.encode() + ending
    patch.files[source.path] = old, new
    patch.edits.append(Edit(source.at(new.count(b"\n")), f"{move}: {move.reason}"))


def _lines(content: bytes, errors: str) -> list[str]:
    return [line.decode(errors=errors) for line in content.splitlines(keepends=True)]
