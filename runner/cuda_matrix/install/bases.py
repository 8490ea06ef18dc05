"""Fills in a cell's `base:` and its Dockerfile template."""

from cuda_matrix.catalog import toolkits
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support import templates, versions
from cuda_matrix.support.versions import AUTO

DEFAULT_BASE = "debian:12-slim"


def candidates(cell: Cell, label: Label) -> tuple[str, ...]:
    """NVIDIA's tags have three numbers, so after 12.4 come 12.4.1 and 12.4.0."""
    if cell.base is None:
        return ()
    typed = {
        axis: value
        for axis, value in (("cuda", cell.cuda), ("cudnn", cell.cudnn), ("python", cell.python))
        if isinstance(value, str) and value != AUTO
    }
    toolkit, spellings = toolkits.find(label.cuda), [typed.get("cuda", label.cuda), label.cuda]
    if toolkit and toolkit.patch is not None and len(versions.parts(label.cuda or "")) < 3:
        spellings += [f"{toolkit.version}.{patch}" for patch in range(toolkit.patch, -1, -1)]
    names = (render(cell.base, label, **{**typed, "cuda": cuda}) for cuda in spellings)
    return tuple(dict.fromkeys(names))


def likeliest(cell: Cell, label: Label) -> str:
    """The one to name when no registry can be asked."""
    names = candidates(cell, label) or (DEFAULT_BASE,)
    return max(names, key=len)


def render(template: str, label: Label, **more: object) -> str:
    variables = {
        "framework": label.framework,
        "version": label.version or "",
        "cuda": label.cuda or "",
        "cudnn": label.cudnn or "",
        "python": versions.minor(label.python or ""),
    }
    try:
        return templates.render(template, variables | more)
    except templates.TemplateError as error:
        reason = f"A template fails for this cell, on its line {error.line}: {error}"
        raise InfrastructureError("engine", reason, "Correct `base:` or `template:`.") from error
