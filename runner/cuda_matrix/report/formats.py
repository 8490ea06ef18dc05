"""The formats of `matrix report`, each imported when it is asked for."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuda_matrix.report.results import Result

FORMATS = {
    "table": ("table", "for_stdout"),
    "markdown": ("markdown", "render"),
    "html": ("page", "render"),
    "csv": ("spreadsheet", "render"),
    "junit": ("junit", "render"),
    "json": ("results", "dumps"),
}


def render(name: str, results: "Sequence[Result]") -> str:
    module, function = FORMATS[name]
    return str(getattr(import_module(f"cuda_matrix.report.{module}"), function)(results))
