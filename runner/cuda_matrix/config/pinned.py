"""What a cell leaves open is as its project has it, while the framework is the project's own."""

from cuda_matrix.catalog import frameworks
from cuda_matrix.config.values import OLDEST_PYTHON
from cuda_matrix.model.cell import Cell, Source
from cuda_matrix.model.project import Project
from cuda_matrix.support import versions
from cuda_matrix.support.versions import AUTO, Span


def completed(cell: Cell) -> Cell:
    project = cell.project
    if not project or cell.framework != (project.framework or cell.framework):
        return cell
    own = _release(project)
    is_same = own and not versions.is_range(cell.version) and versions.agree(own, cell.version)
    if cell.version != AUTO and not is_same:
        return _on_same_build(cell, project.cuda) if project.cuda and cell["cuda"] == AUTO else cell
    found: dict[str, Source | None] = {"version": own}
    if project.python and project.python in Span(OLDEST_PYTHON):
        found["python"] = project.python
    if cell["cuda"] == AUTO and project.cuda and _has_build(cell.framework, own, project.cuda):
        found["cuda"] = project.cuda
        # A framework that pins its cuDNN brings the project's by itself.
        is_free = not frameworks.get(cell.framework).bundled
        found["cudnn"] = project.cudnn if is_free and "." in (project.cudnn or "") else None
    return cell.with_axes({axis: value for axis, value in found.items() if cell[axis] == AUTO})


def _on_same_build(cell: Cell, cuda: str) -> Cell:
    """Another release keeps the project's kind of build, for as long as the vendor makes it."""
    framework = frameworks.get(cell.framework)
    builds = [
        b for b in framework.builds if versions.parts(cell.version) and cell.version in b.versions
    ]
    if framework.bundled:
        stays = any(build.index == f"cu{cuda.replace('.', '')}" for build in builds)
        return cell.with_axes({"cuda": cuda}) if stays else cell
    # The first is what it would get anyway.
    major = versions.cut(cuda, 1)
    stays = any(major in build.cuda for build in builds) and major not in builds[0].cuda
    return cell.with_axes({"cuda": major}) if stays else cell


def _release(project: Project) -> str | None:
    """To pip, ==1.15 is 1.15.0. To a cell it would be the newest patch."""
    version = project.version
    if version is None or len(versions.parts(version)) > 2:
        return version
    return version if any(f"=={version}.*" in n.text for n in project.needs) else f"{version}.0"


def _has_build(name: str, version: str | None, cuda: str) -> bool:
    """A Dockerfile may name a CUDA that the framework's own wheel never uses."""
    framework = frameworks.get(name)
    if framework.bundled and not version:
        return False
    builds = (*framework.builds, *framework.vendor_builds)
    return any(cuda in b.cuda and (version is None or version in b.versions) for b in builds)
