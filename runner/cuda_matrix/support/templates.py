"""Jinja2, sandboxed, for image names and Dockerfiles."""

import json
import shlex
import traceback
from collections.abc import Mapping

import jinja2
from jinja2 import meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from cuda_matrix.support.text import did_you_mean

# Each variable, with a value to try a template on when the configuration is read.
CELL_VARIABLES: dict[str, object] = {
    "cuda": "12.4.1",
    "cudnn": "9.1.0.70",
    "python": "3.12",
    "framework": "torch",
    "version": "2.6.0",
}
DOCKERFILE_VARIABLES = CELL_VARIABLES | {"parent": "parent", "variables": {"NAME": "value"}}


class TemplateError(Exception):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


def quote(value: object) -> str:
    """A Dockerfile string in which nothing is expanded."""
    return json.dumps(str(value), ensure_ascii=False).replace("$", r"\$")


_JINJA = ImmutableSandboxedEnvironment(
    undefined=jinja2.StrictUndefined, keep_trailing_newline=True, trim_blocks=True
)
_JINJA.filters["quote"] = quote
_JINJA.filters["shell"] = shlex.quote


def render(text: str, variables: Mapping[str, object]) -> str:
    try:
        return _JINJA.from_string(text).render(variables)
    except jinja2.TemplateSyntaxError as error:
        raise TemplateError(str(error.message), error.lineno) from error
    except Exception as error:
        # A template is a program, so it can raise anything.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "<template>"]
        message = str(error)
        if isinstance(error, jinja2.UndefinedError):
            unknown = sorted(variables_in(text) - set(variables))
            message += f". {did_you_mean(unknown[0], variables)}" if unknown else ""
        raise TemplateError(message, (lines[-1] if lines else None) or 1) from error


def try_out(text: str, variables: Mapping[str, object]) -> str:
    """Renders on sample values, and also refuses an unknown name in a branch not taken."""
    rendered = render(text, variables)
    for name in sorted(variables_in(text) - set(variables) - set(_JINJA.globals)):
        raise TemplateError(f"'{name}' is undefined. {did_you_mean(name, variables)}")
    return rendered


def variables_in(text: str) -> set[str]:
    return meta.find_undeclared_variables(_JINJA.parse(text))
