"""Requirements files, and the arguments of `pip install`."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

from packaging.utils import parse_wheel_filename

from cuda_matrix.config.projects import conda
from cuda_matrix.config.projects.found import Found, Rank
from cuda_matrix.support import secrets

OPTIONS = {
    **dict.fromkeys(["-r", "--requirement", "--requirements"], "-r"),
    **dict.fromkeys(["-c", "--constraint", "--constraints"], "-c"),
    **dict.fromkeys(["-e", "--editable"], "-e"),
    **dict.fromkeys(["-f", "--find-links"], "--find-links"),
    **dict.fromkeys(["-i", "--index-url", "--extra-index-url", "--index"], "--extra-index-url"),
    "--torch-backend": "--torch-backend",
    # These take a value too, and say nothing of what is installed.
    **dict.fromkeys(["--hash", "--trusted-host", "--no-binary", "--only-binary", "--timeout"], ""),
    **dict.fromkeys(["--default-timeout", "--retries", "--cache-dir", "--target", "-t", "-C"], ""),
    **dict.fromkeys(["--config-settings", "--global-option", "--install-option", "--proxy"], ""),
    **dict.fromkeys(["--upgrade-strategy", "--progress-bar", "--use-feature", "--prefix"], ""),
    **dict.fromkeys(["--use-deprecated", "--python", "-p", "--index-strategy", "--cert"], ""),
    **dict.fromkeys(["--root-user-action", "--src", "--root"], ""),
}
ARCHIVES = (".whl", ".tar.gz", ".tgz", ".tar.bz2", ".zip")
# Where conda's packages were built, which is what `pip freeze` gives for them.
CONDA_BUILD = re.compile(r"/work(/|$)|conda-bld|/croot/|/tmp/build/|feedstock_root")
# In a frozen environment, and no requirement of anything's.
DEBRIS = re.compile(r"pkg[-_]resources==0\.0\.0|(mkl[-_](fft|random|service)|conda([-_]\S+)?)[ =]")


def read(found: Found, path: Path | None = None, is_constraint: bool = False) -> None:
    path = Path(os.path.normpath(path or found.path))
    if path in found.texts and path != found.path:
        return
    text = found.open(path)
    if conda.is_export(text):
        conda.read_export(found, path)
        return
    for number, line in _lines(text):
        read_line(found, line, found.at(number, path), path.parent, is_constraint)


def read_line(
    found: Found, line: str, where: str, folder: Path, is_constraint: bool = False
) -> None:
    line = re.sub(r"\$\{([A-Z0-9_]+)\}", lambda m: os.environ.get(m[1], m[0]), line)
    wanted, *options = re.split(r"(?:^|\s)(?=--?[a-zA-Z])", line, maxsplit=1)
    with found.reading(where, line):
        words = [wanted.strip()] * bool(wanted.strip()) + shlex.split("".join(options))
        read_arguments(found, words, where, folder, is_constraint)


def read_arguments(
    found: Found, words: Sequence[str], where: str, folder: Path, is_constraint: bool = False
) -> None:
    for option, value in _pairs(words):
        with found.reading(where, value):
            if option in ("-r", "-c"):
                _include(found, value, where, folder, is_constraint or option == "-c")
            elif option == "-e":
                _requirement(found, value, where, folder, is_constraint)
            elif option == "--torch-backend":
                found.tagged(value, Rank.INDEX, where)
            elif option and value:
                found.place(option, value if "://" in value else str(folder / value), where)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Less comments, and with continued lines joined."""
    pending, first = "", 1
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        first = first if pending else number
        pending += re.sub(r"(^|\s)#.*", "", line).rstrip()
        if pending.endswith("\\"):
            pending = pending[:-1] + " "
        elif whole := pending.strip():
            pending = ""
            yield first, whole


def _pairs(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A requirement counts as the value of -e."""
    rest = iter(words)
    for word in rest:
        option, _, value = word.partition("=") if word[:2] == "--" else (word[:2], "", word[2:])
        if word and not word.startswith("-"):
            yield "-e", word
        elif option in OPTIONS:
            yield OPTIONS[option], value or next(rest, "")


def _include(found: Found, name: str, where: str, folder: Path, is_constraint: bool) -> None:
    name = name.removeprefix("file:").replace("\\", "/")
    if name.startswith("//") or "://" in name:
        found.skip(where, name, "it is on the network")
    elif not (folder / name).is_file():
        found.skip(where, name, "there is no such file")
    elif Path(os.path.normpath(folder / name)) != found.path:
        read(found, folder / name, is_constraint)


def _requirement(found: Found, text: str, where: str, folder: Path, is_constraint: bool) -> None:
    match = re.fullmatch(r"([\w.-]+(?:\[.*?\])?)\s*@\s*(\S+?)(?:\s*;\s*(.+))?", text)
    name, target, marker = match.groups() if match else ("", *text.partition(";")[::2])
    target, marker = target.strip(), f" ; {marker}" if marker else ""
    is_path = re.match(r"[.~]|file:|[^=<>@]*/", target) or target.endswith(ARCHIVES)
    if DEBRIS.match(text):
        found.skip(where, text, "it came with the environment that was frozen")
    elif re.match(r"(?!file:)[\w+]+://", target):
        _url(found, name, target, marker, where)
    elif is_path:
        _path(found, name, target, marker, where, folder)
    else:
        found.add(text, where, is_constraint=is_constraint)


def _url(found: Found, name: str, url: str, marker: str, where: str) -> None:
    secrets.learn_urls(url)
    parts = urlsplit(url)
    file = unquote(parts.path).rpartition("/")[2]
    if file.endswith(".whl"):
        found.tagged(unquote(parts.path), Rank.BUILD, where)
        name = name or str(parse_wheel_filename(file)[0])
    # pip would build it to learn its name. A repository is nearly always named for its package.
    repository = re.sub(r"(\.git)?(@.*|/archive/.*)?$", "", parts.path.rstrip("/"))
    egg = parse_qs(parts.fragment).get("egg", [""])[0]
    name = name or egg or re.sub(r"-\d.*", "", repository.rpartition("/")[2])
    found.add(f"{name} @ {re.sub(r'egg=[^&]*&?', '', url).rstrip('#&')}{marker}", where)


def _path(found: Found, name: str, target: str, marker: str, where: str, folder: Path) -> None:
    place, bracket, extras = unquote(re.sub(r"^file:(//)?|#.*", "", target)).partition("[")
    path = Path(os.path.abspath(folder / os.path.expanduser(place)))
    version = ""
    if path.name.endswith(".whl"):
        found.tagged(path.name, Rank.BUILD, where)
        own, release, *_ = parse_wheel_filename(path.name)
        name, version = name or own, f"=={release}"
    if path.is_dir() and not any((path / one).exists() for one in ("pyproject.toml", "setup.py")):
        found.skip(where, target, "it has no pyproject.toml or setup.py, and so is no package")
    elif path.is_dir() or (path.is_file() and path.name.endswith(ARCHIVES)):
        name = name or re.sub(r"-\d.*|[^\w-]", "", path.name).strip("_-") or "project"
        found.add(f"{name}{bracket}{extras}{marker}", where, path=path)
    elif name and (CONDA_BUILD.search(place) or place.startswith("/")):
        found.add(f"{name}{version}{marker}", where, is_optional=True)
    else:
        found.skip(where, target, "there is no such file or folder")
