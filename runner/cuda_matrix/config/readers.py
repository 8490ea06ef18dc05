"""A key is declared once, as a reader that carries its own JSON Schema."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from cuda_matrix.config.document import Node

T = TypeVar("T")
Json = dict[str, Any]

TEXT: Json = {"type": "string"}
# YAML makes a number or a truth value of what is not quoted, and we take it as text.
SCALAR: Json = {"type": ["string", "number", "boolean"]}


@dataclass(frozen=True)
class Reader(Generic[T]):
    # Takes the value, and its key for the error messages.
    read: Callable[[Node, str], T]
    schema: Json

    def __call__(self, node: Node, key: str) -> T:
        return self.read(node, key)

    def about(self, description: str, default: object = None) -> "Reader[T]":
        more = {"description": description} | ({} if default is None else {"default": default})
        return replace(self, schema=more | self.schema)


def reads(schema: Json) -> Callable[[Callable[[Node, str], T]], Reader[T]]:
    return lambda read: Reader(read, schema)


def one_or_more(schema: Json) -> Json:
    return {"anyOf": [schema, {"type": "array", "items": schema}]}


def listed(reader: Reader[T]) -> Reader[tuple[T, ...]]:
    """A list, or a single value for a list of one."""
    return Reader(
        lambda node, key: tuple(reader(x, key) for x in node.items()), one_or_more(reader.schema)
    )


def mapping(key: Callable[[str, Node], str], reader: Reader[T]) -> Reader[dict[str, T]]:
    """With keys of the user's own, which `key` checks and normalises."""

    def read(node: Node, what: str) -> dict[str, T]:
        fields = {} if node.is_empty else node.fields(what)
        return {key(name, value): reader(value, name) for name, value in fields.items()}

    return Reader(read, {"type": "object", "additionalProperties": reader.schema})


@dataclass(frozen=True)
class Section:
    """A mapping with known keys."""

    what: str
    keys: Mapping[str, Reader[Any]]
    required: Collection[str] = ()

    def nodes(self, node: Node) -> dict[str, Node]:
        return node.fields(self.what, self.keys, self.required)

    def read(self, node: Node) -> dict[str, Any]:
        return {key: self.keys[key](value, key) for key, value in self.nodes(node).items()}

    @property
    def schema(self) -> Json:
        return {
            "type": "object",
            "properties": {key: reader.schema for key, reader in self.keys.items()},
            **({"required": list(self.required)} if self.required else {}),
            "patternProperties": {"^x-": {}},
            "additionalProperties": False,
        }
