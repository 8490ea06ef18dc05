"""YAML as a tree of text that remembers its lines, so that every error can name one."""

import codecs
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from cuda_matrix.support import secrets
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.text import did_you_mean

MOST_BYTES = 1_000_000
MOST_VALUES = 1_000_000


@dataclass(frozen=True)
class Node:
    file: Path
    raw: yaml.Node

    @property
    def line(self) -> int:
        return int(self.raw.start_mark.line) + 1

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.raw, yaml.MappingNode)

    @property
    def is_empty(self) -> bool:
        return self.raw.tag == "tag:yaml.org,2002:null"

    def error(self, message: str) -> UsageError:
        return UsageError(f"{self.where}: {message}")

    def text(self, what: str) -> str:
        if not isinstance(self.raw, yaml.ScalarNode):
            hint = " Put quotes around a value that starts with '{'." if self.is_mapping else ""
            raise self.error(f"{what} must be a single value, not {self._kind()}.{hint}")
        text = str(self.raw.value).strip()
        if self.is_empty or not text:
            raise self.error(f"{what} has no value.")
        if "\0" in text:
            raise self.error(f"{what} holds a NUL character.")
        return text

    def items(self) -> list["Node"]:
        """A list's entries. A single value stands for a list of one."""
        if isinstance(self.raw, yaml.SequenceNode):
            return [Node(self.file, item) for item in self.raw.value]
        return [] if self.is_empty else [self]

    def fields(
        self, what: str, keys: Collection[str] | None = None, required: Collection[str] = ()
    ) -> dict[str, "Node"]:
        """A mapping's values by key. Keys that start with `x-` are free, to hold anchors."""
        found: dict[str, Node] = {}
        for name, (key, value) in self._entries(what).items():
            if keys is None or name in keys:
                found[name] = value
            elif not name.startswith("x-"):
                raise key.error(f"unknown key '{name}' in {what}. {did_you_mean(name, keys)}")
        for name in required:
            if name not in found:
                raise self.error(f"{what} needs the key '{name}'.")
        return found

    def _entries(self, what: str) -> dict[str, tuple["Node", "Node"]]:
        if not self.is_mapping:
            raise self.error(f"{what} must be a mapping of `key: value`, not {self._kind()}.")
        merged: dict[str, tuple[Node, Node]] = {}
        own: dict[str, tuple[Node, Node]] = {}
        for raw_key, raw_value in self.raw.value:
            key, value = Node(self.file, raw_key), Node(self.file, raw_value)
            name = key.text(f"a key of {what}")
            if name == "<<":
                for source in value.items():
                    merged = source._entries(what) | merged
            elif name in own:
                raise key.error(f"the key '{name}' is already on line {own[name][0].line}.")
            else:
                own[name] = key, value
        return merged | own

    def _kind(self) -> str:
        if isinstance(self.raw, yaml.ScalarNode):
            return f"'{self.raw.value}'" if self.raw.value else "nothing"
        return "a mapping" if self.is_mapping else "a list"


def read(path: Path, text: str | None = None) -> Node:
    """`text` stands in for the file's."""
    # Text copied from a web page has no-break spaces, which look like spaces and are not.
    text = (text or read_text(path)).replace("\N{NO-BREAK SPACE}", " ")
    secrets.learn_urls(" ".join(re.sub(r"(^|\s)#.*", "", line) for line in text.splitlines()))
    try:
        root = yaml.compose(text, Loader=yaml.SafeLoader)
        if root is None:
            raise UsageError(f"{path}:1: the file is empty. It needs at least a `matrix:` key.")
        if _count(root, {}) > MOST_VALUES:
            raise UsageError(f"{path}: its aliases expand to over {MOST_VALUES:,} values.")
    except yaml.MarkedYAMLError as error:
        raise UsageError(_explain(path, text, error)) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise UsageError(f"{path}:{line}: a control character is not allowed here.") from error
    except RecursionError as error:
        raise UsageError(f"{path}: it is nested too deeply, or an alias holds itself.") from error
    return Node(path, root)


def read_text(path: Path, most: int = MOST_BYTES) -> str:
    """A text file as any editor saves it: UTF-8 or UTF-16, with any line ending."""
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}.") from error
    if len(data) > most:
        raise UsageError(f"{path}: the file is larger than {most // 1_000_000} MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: this is not UTF-8. Save the file as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _count(node: yaml.Node, counted: dict[int, int]) -> int:
    """How many values the node expands to, without expanding it."""
    if id(node) not in counted:
        children = [] if isinstance(node, yaml.ScalarNode) else node.value
        if isinstance(node, yaml.MappingNode):
            children = [child for pair in children for child in pair]
        counted[id(node)] = 1 + sum(_count(child, counted) for child in children)
    return counted[id(node)]


def _explain(path: Path, text: str, error: yaml.MarkedYAMLError) -> str:
    mark = error.problem_mark or error.context_mark
    line = mark.line + 1 if mark else 1
    if mark and text[mark.index : mark.index + 1] == "\t":
        return f"{path}:{line}: a tab is not allowed here. Use spaces."
    context = ""
    if error.context and error.context_mark:
        context = f" ({error.context} from line {error.context_mark.line + 1})"
    return f"{path}:{line}: this is not valid YAML: {error.problem}{context}."
