"""Chooses what to start from, and writes the file."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cuda_matrix.catalog import frameworks, libraries
from cuda_matrix.config.projects import combine
from cuda_matrix.model.project import Project
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.files import StrPath, write_whole
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.secrets import hide_credentials
from cuda_matrix.tasks.init import declared


@dataclass(frozen=True)
class Declared:
    """What a project's files say. None is what they do not."""

    framework: str | None
    version: str | None
    cuda: str | None
    cudnn: str | None
    python: str | None
    # The constraint on each, which may be empty, a specifier, or `@ URL`.
    packages: dict[str, str]
    taken: list[str]
    remarks: list[str]
    unread: list[str]

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


def read(path: Path) -> Declared:
    project, packages = combine.read(path.absolute(), str(path)), dict[str, str]()
    for need in project.needs:
        requirement = need.requirement
        is_stack = frameworks.owner(need.name) == (project.framework or "")
        if not (need.is_constraint or is_stack or libraries.comes_with_cuda(need.name)):
            url = need.path.as_uri() if need.path else requirement.url
            packages[need.name] = hide_credentials(
                f"@ {url}" if url else str(requirement.specifier)
            )
    stack = project.framework, project.version, project.cuda, project.cudnn, project.python
    return Declared(*stack, packages, *map(list, (project.taken, project.remarks, project.unread)))


def init(
    path: Path, project: StrPath | None, python: StrPath | None, force: bool, progress: Progress
) -> None:
    """With neither named, the configuration's folder is the project if it has a framework."""
    if path.exists() and not force:
        raise UsageError(f"{path} exists. Name another with -c, or pass --force.")
    if project and python:
        raise UsageError("start from a project or from --python, not from both.")
    folder = path.absolute().parent
    place = Path(os.path.abspath(project or folder))
    found = None if python or not place.exists() else combine.read(place, str(project or "."))
    if project and not (found and (found.taken or found.framework)):
        raise UsageError(
            f"{project} has no file that lists requirements."
            if found
            else f"there is no {project}."
        )
    if found and (project or found.framework):
        _tell(found, progress)
        text = declared.configuration(found, place, folder)
    else:
        from cuda_matrix.tasks.init import installed

        text = installed.configuration(python, folder)
    write_whole(path, text)


def _tell(project: Project, progress: Progress) -> None:
    for line in project.taken:
        progress.say(f"Read {line}")
    for line in project.remarks:
        progress.say(line)
    for line in project.unread:
        progress.warn(f"not read: {line}")
