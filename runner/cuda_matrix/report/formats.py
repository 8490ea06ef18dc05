"""The formats of `matrix report`, each imported when it is asked for."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuda_matrix.model.result import Result
    from cuda_matrix.run.folder import OutFolder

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


def write_reports(out: "OutFolder", results: "Sequence[Result]") -> None:
    from cuda_matrix.report.merge import merge
    from cuda_matrix.run.folder import REPORTS
    from cuda_matrix.support.files import write_whole

    merged = merge([results])
    for name, kind in REPORTS.items():
        write_whole(out.path / name, render(kind, merged))
