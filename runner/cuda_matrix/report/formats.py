"""The formats of `matrix report`, each imported when it is asked for."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuda_matrix.model.result import Result

FORMATS = {
    "table": ("report.table", "render"),
    "markdown": ("report.markdown", "render"),
    "html": ("report.page", "render"),
    "csv": ("report.spreadsheet", "render"),
    "junit": ("report.junit", "render"),
    "json": ("run.results_file", "dumps"),
}


def render(name: str, results: "Sequence[Result]") -> str:
    module, function = FORMATS[name]
    return str(getattr(import_module(f"cuda_matrix.{module}"), function)(results))


def page(name: str, results: "Sequence[Result]") -> str:
    """Of one run, as it stands beside its results."""
    from cuda_matrix.report.merge import merge

    return render(name, merge([results]))
