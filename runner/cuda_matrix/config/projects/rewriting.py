"""Changes one requirement on one line of a project's file, and leaves the rest of it alone."""

import re
from dataclasses import dataclass

from packaging.markers import InvalidMarker, Marker
from packaging.specifiers import SpecifierSet

from cuda_matrix.catalog import datafiles
from cuda_matrix.config.projects.found import applies
from cuda_matrix.support import versions

OPERATOR = r"(?:===?|~=|[<>!]=?|[\^~=])"
NUMBER = r"\d[\w.*+!]*"
CLAUSE = re.compile(rf"(?P<operator>{OPERATOR}?)(?P<gap> *)(?P<number>{NUMBER})")
# As pip and conda write it, the latter with its build; and as a key of Poetry's or Pipenv's.
AFTER_NAME = rf"(?P<lead> *\(?)(?P<clauses>{OPERATOR} *{NUMBER}(?: *, *{OPERATOR} *{NUMBER})*)?"
AFTER_NAME += r"(?P<build>=[\w.*]+)?"
AFTER_KEY = r"""(?P<lead>"? *= *(?:\{[^}]*?version *= *)?["'])(?P<clauses>[\d*=<>!~^][^"']*)"""
EXTRAS = r"(?P<extras>\[[^\]]*\])?"
COMMENT = re.compile(r"(?:^|[\s\ufeff])#")


@dataclass(frozen=True)
class Move:
    name: str
    # None is for one that was not in the stack, or is no longer.
    old: str | None
    new: str | None
    reason: str
    # The resolver could still take the old release, so the files must rule it out.
    is_forced: bool = False
    # The distribution that takes its place, with any extra.
    becomes: str | None = None

    def __str__(self) -> str:
        if self.new is None:
            return f"{self.name} is dropped"
        new = f"{self.becomes} {self.new}" if self.becomes else self.new
        return f"{self.name} {self.old} → {new}" if self.old else f"{self.name} → {new}"


def code_of(line: str) -> str:
    return COMMENT.split(line)[0]


def rewritten(line: str, move: Move, python: str, is_listed: bool) -> str:
    """A name with no version counts only on a line that `is_listed` as requiring it."""
    code = code_of(line)
    name = rf"(?i)(?<![\w./${{-])(?P<name>{_spellings(move.name)})(?![\w.:-]){EXTRAS}"
    pattern = name + (AFTER_KEY if re.search(name + AFTER_KEY, code) else AFTER_NAME)
    for match in reversed(list(re.finditer(pattern, code))):
        rest = code[match.end() :]
        if not (match["clauses"] or is_listed) or rest.lstrip().startswith(("@", "$", "=")):
            continue
        if not _is_for(python, rest):
            continue
        if move.new is None:
            if re.fullmatch(r"""[\s"',-]*""", code[: match.start()] + rest.partition(";")[0]):
                return ""
        elif (new := _requirement(match, move)) != match[0]:
            line = line[: match.start()] + new + line[match.end() :]
    return line


def _spellings(name: str) -> str:
    of_conda = [own for own, same in datafiles.read("conda")["names"].items() if same == name]
    return "|".join(re.sub(r"[-_.]", "[-_.]", one) for one in (name, *of_conda))


def _is_for(python: str, rest: str) -> bool:
    marker = re.match(r"""\)? *;((?:[\w .()<>=!~]|'[\w.]*'|\\?"[\w.]*\\?")+)""", rest)
    try:
        return not marker or applies(Marker(marker[1].replace("\\", "")), (python,))
    except InvalidMarker:
        return True


def _requirement(match: re.Match[str], move: Move) -> str:
    was, lead, is_key = match["clauses"] or "", match["lead"], "build" not in match.groupdict()
    clauses = _clauses(was.replace("*", "", was == "*"), move) or was
    name, _, extra = (move.becomes or "").rstrip("]").partition("[")
    head = match["name"] if name in ("", move.name) else name
    extras = match["extras"] or ""
    if extra and not is_key:
        others = [x for x in extras.strip("[]").split(",") if x and "cuda" not in x]
        extras = f"[{','.join([*others, extra])}]"
    if clauses == was:
        return head + extras + match.string[match.start("lead") : match.end()]
    return head + extras + (lead + clauses if was else clauses + lead)


def _clauses(text: str, move: Move) -> str:
    """They admit the new release and, if it is forced, not the old."""
    new = move.new or ""
    text = CLAUSE.sub(lambda clause: _admitting(clause, new), text).strip(", ")
    text = re.sub(r", *,", ",", text)
    if not (move.is_forced and move.old) or not all(
        _admits(clause, move.old) for clause in CLAUSE.finditer(text)
    ):
        return text
    is_up = versions.parts(new) > versions.parts(move.old)
    is_near = versions.minor(new) == versions.minor(move.old)
    bound = f"<={new}" if is_near else f"<{versions.following(versions.minor(new))}"
    bound = f">={new}" if is_up else bound
    same_side = re.compile(rf"{bound[0]}=? *{NUMBER}")
    if same_side.search(text):
        return same_side.sub(bound, text, count=1)
    return f"{text},{bound}" if text else bound


def _admitting(clause: re.Match[str], new: str) -> str:
    operator, number = clause["operator"], clause["number"]
    if _admits(clause, new):
        return clause[0]
    if operator == "!=":
        return ""
    public, plus, tag = number.partition("+")
    if operator == "<":
        number = versions.following(versions.minor(new))
    elif public.endswith("*") or operator in ("=", "~=", "~", "^"):
        number = versions.cut(new, len(versions.parts(public))) + ".*" * public.endswith("*")
    else:
        number = new + plus + tag
    return (">=" if operator == ">" else operator) + clause["gap"] + number


def _admits(clause: re.Match[str], version: str) -> bool:
    operator, number = clause["operator"], clause["number"].partition("+")[0]
    parts = versions.parts(number)
    if operator == "=" or number.endswith("*"):
        return versions.begins(version, number) != (operator == "!=") or operator.startswith(">")
    if operator in ("^", "~"):
        fixed = 2 if operator == "~" or not parts[0] else 1
        return versions.parts(version) >= parts and versions.begins(
            version, versions.cut(number, fixed)
        )
    return SpecifierSet((operator or "==") + number).contains(version, prereleases=True)
