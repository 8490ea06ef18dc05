"""setup.cfg, and as much of a setup.py as is plain values."""

import ast
import configparser
import contextlib
import re
from collections.abc import Iterator

from cuda_matrix.catalog import frameworks
from cuda_matrix.config.projects import pip
from cuda_matrix.config.projects.found import Found

REQUIREMENTS_FILE = re.compile(r"[\w./-]*req[\w./-]*\.(txt|in)")


class ComputedError(ValueError):
    """Only running the file would tell."""


def read_cfg(found: Found) -> None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(found.text)
    except configparser.Error as error:
        raise ValueError(error.message) from error
    found.name = parser.get("metadata", "name", fallback=None)
    found.pythons = parser.get("options", "python_requires", fallback="")
    found.is_whole = parser.has_option("options", "install_requires")
    for line in _lines(parser.get("options", "install_requires", fallback="")):
        files = re.findall(r"[^\s,]+", line[5:]) if line.startswith("file:") else []
        for text in [f"-r {name}" for name in files] or [line]:
            pip.read_line(found, text, found.near(line), found.path.parent)
    section = "options.extras_require"
    for extra, value in parser.items(section) if parser.has_section(section) else ():
        needs = (found.need(line, found.near(line)) for line in _lines(value))
        found.extras[extra] = list(filter(None, needs))


def _lines(value: str) -> list[str]:
    return list(filter(None, (re.sub(r"(^|\s)#.*", "", x).strip() for x in value.splitlines())))


def read_py(found: Found) -> None:
    script = _Script(ast.parse(found.text))
    keywords = script.keywords()
    for key, field in (("name", "name"), ("python_requires", "pythons")):
        if isinstance(value := script.plain(keywords.get(key)), ast.Constant):
            setattr(found, field, value.value)
    extras = script.plain(keywords.get("extras_require"))
    pairs = zip(extras.keys, extras.values, strict=True) if isinstance(extras, ast.Dict) else ()
    for extra, listed in pairs:
        # One that is computed is left to the build, should it be asked for.
        with contextlib.suppress(ComputedError):
            needs = [found.need(text, found.at(line)) for text, line in script.strings(listed)]
            found.extras[str(getattr(extra, "value", ""))] = list(filter(None, needs))
    with contextlib.suppress(ComputedError):
        found.build_needs = [text for text, _ in script.strings(keywords.get("setup_requires"))]
    wanted = keywords.get("install_requires")
    found.is_whole = bool(keywords) and None not in keywords
    lines: list[tuple[str, int]] = []
    try:
        # What comes before the first computed part is kept.
        for one in script.strings(wanted):
            lines.append(one)
    except ComputedError:
        assert wanted
        found.is_whole, files = False, list(script.files(wanted))
        lines += files
        if not files:
            found.skip(found.at(wanted.lineno), "install_requires", "some of it is computed")
    for text, line in lines:
        pip.read_line(found, text, found.at(line), found.path.parent)
    found.is_whole |= bool(lines) and not found.unread
    # An extension's script needs its framework, and seldom lists it.
    if match := re.search(r"(?m)^(?:from|import) (torch|tensorflow)\b", found.text):
        names = [frameworks.owner(need.name) for need in found.needs]
        if match[1] not in names:
            found.add(match[1], found.near(match[0]))


class _Script:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        self._values: dict[str, list[ast.expr]] = {}
        self._grown: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.AugAssign):
                self._grown.add(ast.unparse(node.target))
            elif isinstance(node, ast.Attribute) and node.attr in ("append", "extend", "insert"):
                self._grown.add(ast.unparse(node.value))
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._values.setdefault(getattr(target, "id", ""), []).append(node.value)

    def keywords(self) -> dict[str | None, ast.expr]:
        """Of the call of setup()."""
        calls = (node for node in ast.walk(self._tree) if isinstance(node, ast.Call))
        for call in calls:
            if ast.unparse(call.func).rpartition(".")[2] == "setup":
                return {keyword.arg: keyword.value for keyword in call.keywords}
        return {}

    def plain(self, node: ast.expr | None) -> ast.expr | None:
        """The value behind a name: the outermost, where a branch gives it another."""
        values = self._values.get(node.id, []) if isinstance(node, ast.Name) else []
        return values[0] if values else node

    def strings(self, node: ast.expr | None) -> Iterator[tuple[str, int]]:
        """Each with its line."""
        match self.plain(node):
            case None:
                pass
            case ast.Constant(str(text), lineno=line):
                yield from ((one, line) for one in _lines(text))
            case ast.List(items) | ast.Tuple(items):
                for item in items:
                    yield from self.strings(item)
            case ast.BinOp(left, ast.Add(), right) if not isinstance(
                self.plain(left), ast.Constant
            ):
                yield from self.strings(left)
                yield from self.strings(right)
            case _:
                raise ComputedError
        if isinstance(node, ast.Name) and node.id in self._grown:
            raise ComputedError

    def files(self, node: ast.expr) -> Iterator[tuple[str, int]]:
        """A computed list nearly always comes from a requirements file that the script names."""
        for scope in (self.plain(node) or node, self._tree):
            texts = (one for one in ast.walk(scope) if isinstance(one, ast.Constant))
            named = [one for one in texts if REQUIREMENTS_FILE.fullmatch(str(one.value))]
            if named:
                first = min(named, key=lambda one: one.lineno)
                yield f"-r {first.value!s}", first.lineno
                return
