"""A configuration of a project as it is pinned, and on the next and the newest release."""

import json
import os
import re
from pathlib import Path

from cuda_matrix.catalog import frameworks
from cuda_matrix.config.projects import local
from cuda_matrix.model.project import Project
from cuda_matrix.support import versions

# These come only as source with CUDA in it.
NEED_NVCC = re.compile(r"flash-attn|mamba-ssm|causal-conv1d|apex|nvdiffrast|tinycudann|detectron2")
COMPILES_CUDA = re.compile(r"CUDAExtension|\.cu['\"]|\bnvcc\b")
WITH_NVCC = versions.Span("12")
TEST_FOLDERS = ("tests", "test", "testing")
# What tests take, under the names that such extras have.
TEST_EXTRAS = ("test", "tests", "testing")


def configuration(project: Project, place: Path, folder: Path) -> str:
    """`place` is the project, and `folder` is where the file will lie."""
    root = place if place.is_dir() else place.parent
    compiles = _compiles(project, root)
    lines = [
        "# Its requirements are installed in every cell, from its own files.",
        f"project: {_quoted(os.path.relpath(place, folder))}",
        "",
        "matrix:",
        "  framework:",
        *(f"    - {entry:<20}# {why}" for entry, why in _releases(project, compiles)),
        "  # More axes: cuda: [12.6, 12.8], or packages: {numpy: [1.26, latest]}",
        "",
    ]
    described, packages = local.descriptions(root, root), []
    own = os.path.join(".", os.path.relpath(root, folder)).removesuffix("/.")
    test = _test_command(root, os.path.relpath(root, folder))
    is_package = any(one.name or one.path.name == "setup.py" for one in described)
    if is_package and not _is_application(root):
        extras = [name for one in described for name in one.extras if name in TEST_EXTRAS]
        packages.append(own + f"[{extras[0]}]" if test and extras else own)
    packages += ["pytest"] * bool(test)
    if packages:
        lines.append(f"packages: [{', '.join(map(_quoted, packages))}]")
    if compiles:
        lines.append("compiler: true  # it builds CUDA code")
    check = f"checks: [{{name: tests, run: {_quoted(test or 'python train.py --steps 1')}}}]"
    lines += [check] if test else ["# Your own program, in every cell:", f"# {check}"]
    lines += ["", "gpu: required  # `optional` lets a machine without a GPU exit 0"]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def _releases(project: Project, compiles: bool) -> list[tuple[str, str]]:
    name, version = project.framework, project.version
    if name is None:
        return [("cublas", "its files name no framework; or torch, tensorflow, jax, cupy")]
    newest = (f"{name}==latest", "the newest; pins that go with the release move with it")
    framework = frameworks.get(name)
    if version is None:
        own = [n.requirement.specifier for n in project.needs if frameworks.owner(n.name) == name]
        floors = [s.version for one in own[:1] for s in one if s.operator in (">=", "~=")]
        builds = [b for b in framework.builds if not compiles or b.cuda.first in WITH_NVCC]
        floors = [v for v in floors if any(v in build.versions for build in builds)]
        oldest = [(f"{name}=={v}", "the oldest that the project allows") for v in floors[:1]]
        is_tied = any(n.pin and framework.tied.fullmatch(n.name) for n in project.needs)
        is_capped = is_tied or not all("999" in specifier for specifier in own)
        return [*oldest, (name, "the newest that the project allows"), *[newest] * is_capped]
    minor = versions.minor(version)
    following = versions.following(minor)
    if minor in framework.last_minors:
        following = f"{versions.major(minor) + 1}.0"
    if not any(following in build.versions for build in framework.builds):
        following = min((build.versions.first for build in framework.builds), key=versions.parts)
    return [(name, f"as it is pinned: {version}"), (f"{name}=={following}", "the next"), newest]


def _is_application(root: Path) -> bool:
    """It has a name, and nothing to build."""
    text = _text(root / "pyproject.toml")
    is_built = "[build-system]" in text or (root / "setup.py").exists()
    return not is_built or bool(re.search(r"(?m)^package(-mode)?\s*=\s*false", text))


def _compiles(project: Project, root: Path) -> bool:
    folders = [root, *(need.path for need in project.needs if need.path and need.path.is_dir())]
    is_named = any(NEED_NVCC.fullmatch(n.name) and not n.is_constraint for n in project.needs)
    return is_named or any(COMPILES_CUDA.search(_text(one / "setup.py")) for one in folders)


def _test_command(root: Path, way: str) -> str | None:
    """The project's folder is read-only in a cell, so pytest keeps no cache."""
    for name in TEST_FOLDERS:
        if any(path for kind in ("test*.py", "*_test.py") for path in (root / name).rglob(kind)):
            return f"pytest -q -p no:cacheprovider {os.path.normpath(Path(way, name))}"
    return None


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"\.|[a-z./][\w./ -]*", text) else json.dumps(text)
