"""Fills in a cell's `base:` and its Dockerfile template."""

from cuda_matrix.catalog import toolkits
from cuda_matrix.model.cell import TITLES, Cell
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import Label
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.support import templates, versions

DEFAULT_BASE = "debian:12-slim"


def candidates(cell: Cell, label: Label) -> tuple[str, ...]:
    """NVIDIA's tags have three numbers, so after 12.4 come 12.4.1 and 12.4.0."""
    if cell.base is None:
        return ()
    typed = {axis: cell.named[axis] for axis in TITLES if axis in cell.named}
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
    variables = {axis: version or "" for axis, version in label.versions.items()}
    variables |= {"framework": label.framework, "python": versions.minor(label.python or "")}
    try:
        return templates.render(template, variables | more)
    except templates.TemplateError as error:
        reason = f"A template fails for this cell, on its line {error.line}: {error}"
        raise InfrastructureError(
            Cause.ENGINE, reason, "Correct `base:` or `template:`."
        ) from error
