"""Files that say how to make an environment: environment.yml, cog.yaml and a Dockerfile."""

import io
import json
import re
import shlex
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cuda_matrix.config import document
from cuda_matrix.config.projects import conda, pip
from cuda_matrix.config.projects.found import Found, Rank

VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?-([^}]*)|(//?)([^/}]*)/?([^}]*))?\}")
HEREDOC = re.compile(r"(?ms)<<-?['\"]?(\w+)['\"]?[^\n]*\n(.*?)^\s*\1$")
REDIRECTION = re.compile(r"(?<!\S)[\d&]?>>?(&\d|\s*\S+)")
PIP = re.compile(r"(.*/)?pip[\d.]*")
CONDA = re.compile(r"(.*/)?(conda|mamba|micromamba)")
CONDA_OPTIONS = ("-c", "--channel", "-n", "--name", "-p", "--prefix", "-f", "--file")


def read_python_version(found: Found) -> None:
    """.python-version or runtime.txt."""
    if match := re.search(r"(?m)^(?:c?python-?)?(\d\.\d+)", found.text):
        found.hint("python", match[1], Rank.STATED, found.at())
    else:
        found.skip(found.at(), found.text.strip(), "not a version")


def read_environment(found: Found) -> None:
    found.open(found.path)
    keys = document.read(found.path).fields("the file")
    for item in keys["dependencies"].items() if "dependencies" in keys else ():
        with found.reading(found.at(item.line), "a dependency"):
            if not item.is_mapping:
                conda.add(found, item.text("a dependency"), found.at(item.line))
                continue
            for line in item.fields("a dependency")["pip"].items():
                pip.read_line(found, line.text("pip"), found.at(line.line), found.path.parent)


def read_cog(found: Found) -> None:
    found.open(found.path)
    folder = found.path.parent
    for key, node in document.read(found.path).fields("the file")["build"].fields("build").items():
        for item in node.items():
            where = found.at(item.line)
            if key in ("python_version", "cuda", "cudnn"):
                rank = Rank.STATED if key == "python_version" else Rank.IMAGE
                found.hint(key.removesuffix("_version"), item.text(key), rank, where)
            elif key in ("python_packages", "python_requirements"):
                option = "-r " * (key == "python_requirements")
                pip.read_line(found, option + item.text(key), where, folder)
            elif key in ("run", "pre_install") and not item.is_mapping:
                _script(found, item.text(key), where, folder)


def read_dockerfile(found: Found) -> None:
    from dockerfile_parse import DockerfileParser

    variables: dict[str, str] = {}
    for step in DockerfileParser(
        fileobj=io.BytesIO(HEREDOC.sub(_as_one_command, found.text).encode())
    ).structure:
        kind, where = step["instruction"], found.at(step["startline"] + 1)
        text = VARIABLE.sub(partial(_value, variables=variables), step["value"])
        with found.reading(where, step["value"]):
            if kind in ("ARG", "ENV"):
                words = shlex.split(text)
                if "=" not in words[0] and words[1:]:
                    words = [f"{words[0]}={' '.join(words[1:])}"]
                variables |= {k: v for k, _, v in (word.partition("=") for word in words) if v}
            elif kind == "FROM":
                _base(found, re.sub(r"--\S+\s+", "", text).split()[0], where, variables)
            elif kind == "RUN" and re.search("install|create", text):
                text = shlex.join(json.loads(text)) if text.startswith('["') else text
                _script(found, text, where, found.root)


def _as_one_command(heredoc: re.Match[str]) -> str:
    """On as many lines."""
    lines = ["", *(re.sub(r"(^|\s)#.*", "", line) for line in heredoc[2].splitlines())]
    return "".join(f"{line}\n" if line.endswith("\\") else f"{line} ; \\\n" for line in lines) + ":"


def _value(match: re.Match[str], variables: dict[str, str]) -> str:
    bare, braced, default, slashes, old, new = match.groups()
    value = variables.get(bare or braced, default)
    if value is None:
        return match[0]
    return value.replace(old.replace("\\", ""), new, -1 if slashes == "//" else 1) if old else value


def _base(found: Found, image: str, where: str, variables: dict[str, str]) -> None:
    name, _, tag = image.partition("@")[0].rpartition("/")[2].partition(":")
    version = re.match(r"\d+\.\d+(\.\d+)?", tag)
    found.tagged(tag, Rank.BUILD if name == "pytorch" else Rank.IMAGE, where)
    if "$" in image:
        found.skip(where, image, "a variable has no value")
    elif image.startswith("nvcr.") and name in ("pytorch", "tensorflow", "jax"):
        found.add(name.removeprefix("py"), where)
        found.skip(where, image, "its tag is a date, and says nothing of the versions in it")
    elif version and name in ("cuda", "cudagl", "python"):
        found.hint(name.removesuffix("gl"), version[0], Rank.IMAGE, where)
        # NVIDIA's images, and Python's, set it.
        variables[f"{name.upper()}_VERSION"] = version[0]
    elif name in ("pytorch", "tensorflow"):
        found.add(name.removeprefix("py") + (f"=={version[0]}" if version else ""), where)


def _script(found: Found, text: str, where: str, folder: Path) -> None:
    for words in _commands(text):
        verb = next((n for n, word in enumerate(words) if word in ("install", "create")), 0)
        program, rest = words[:verb], words[verb + 1 :]
        for word in (word for word in rest if "$" in word):
            if any(PIP.fullmatch(one) or CONDA.fullmatch(one) for one in program):
                found.skip(where, word, "a variable has no value")
        rest = [word if "$" not in word else "" for word in rest]
        if any(map(PIP.fullmatch, program)):
            pip.read_arguments(found, _in_project(rest, folder), where, folder)
        elif any(map(CONDA.fullmatch, program)):
            for before, word in zip(["", *rest], rest, strict=False):
                if word[:1] not in ("", "-") and before not in CONDA_OPTIONS:
                    conda.add(found, word, where)
        elif pythons := [word for word in rest if re.fullmatch(r"python3\.\d+", word)]:
            found.tagged(pythons[0], Rank.INDEX, where)


def _in_project(words: list[str], folder: Path) -> list[str]:
    """A file that was copied into the image has its own name, in another folder."""
    copied = {word: word.rpartition("/")[2] for word in words if word.endswith(".txt")}
    kept = {w: n for w, n in copied.items() if (folder / n).exists() and not (folder / w).exists()}
    return [kept.get(word, word) for word in words]


def _commands(script: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(REDIRECTION.sub("", script), posix=True, punctuation_chars="();|&")
    lexer.whitespace_split, lexer.commenters = True, ""
    words: list[str] = []
    for word in [*lexer, ";"]:
        if word.strip("();|&"):
            words.append(word)
        elif words:
            # As after `sh -c`.
            inner = words[-1] if "-c" in words[-2:-1] and " install " in words[-1] else None
            yield from _commands(inner) if inner else [words]
            words = []
