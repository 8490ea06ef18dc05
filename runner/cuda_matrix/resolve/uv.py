"""The only module that runs uv."""

import json
import os
import platform
import re
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement

from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError, tool_error
from cuda_matrix.model.lock import Wheel
from cuda_matrix.resolve import mirrors
from cuda_matrix.resolve.indexes import PYTORCH_INDEX, PYTORCH_PACKAGES, Indexes
from cuda_matrix.resolve.query import BuildFailed, NoSolution, Pin, Pins, Query, pin_from_pylock
from cuda_matrix.support import processes, versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.text import shorten
from cuda_matrix.support.toml import tomllib
from cuda_matrix.support.workers import Once

# Fixed, so that a lock made here installs on any host and base from 2018 on.
MANYLINUX = "manylinux_2_28"
# The last that has pkg_resources.
OLD_SETUPTOOLS = "setuptools<81"
# A shell set up for another project must not change what a cell installs.
NOT_INHERITED = re.compile(
    r"VIRTUAL_ENV|CONDA_PREFIX|UV_(.*OVERRIDE|.*CONSTRAINT|EXCLUDE.*|TORCH_BACKEND|.*PYTHON.*"
    r"|RESOLUTION|PRERELEASE|NO_CACHE|COMPILE_BYTECODE|REQUIRE_HASHES|NO_VERIFY_HASHES|NO_PROGRESS)"
)
FOR_FETCHING = re.compile(
    r"UV_.*|GIT_(SSH|SSL|ASKPASS|CONFIG).*|SSH_AUTH_SOCK|SSL_.*|NETRC|HOME|XDG_CONFIG_HOME|TMPDIR"
    r"|(?i:\w+_proxy)"
)
UNREACHABLE = re.compile(
    r"network was disabled|could not be queried|returned a 40[13]|Failed to fetch|error sending"
    r"|Git operation failed"
)
NO_WHEEL = re.compile(r"no\s+usable\s+wheels|[Bb]uilding\s.*\sdisabled", re.DOTALL)
NETWORK_ADVICE = "Check the network, the proxy, the index and its credentials, then run again."


@dataclass(frozen=True)
class Destination:
    """Where packages go, and where they may come from beside the configuration's indexes."""

    python: Path
    prefix: Path
    torch_index: str | None
    places: tuple[str, ...]
    # Otherwise the packages go straight into the folder.
    is_prefix: bool = True

    @classmethod
    def bare(cls, folder: Path, torch_index: str | None, places: tuple[str, ...]) -> "Destination":
        return cls(Path(sys.executable), folder, torch_index, places, is_prefix=False)


class Uv:
    def __init__(
        self,
        cache: Cache,
        indexes: Mapping[str, str],
        interpreter: Callable[[str], Path] | None = None,
    ) -> None:
        """`interpreter` fetches a Python of a given version, for the rare build that needs it."""
        self._cache, self._interpreter = cache, interpreter
        self._indexes = Indexes(indexes)
        # The Pythons on which some setup.py failed with ours, and the packages whose setup.py
        # wants an old setuptools, each with whether it also imports the framework.
        self._own_python: set[str] = set()
        self._helped: dict[str, bool] = {}
        self._answers: Once[Pins | NoSolution] = Once()

    def compile(self, query: Query) -> Pins:
        """Raises NoSolution, or InfrastructureError when an index cannot be asked."""

        def ask() -> Pins | NoSolution:
            try:
                return self._compile(query)
            except NoSolution as refusal:
                return refusal

        answer = self._answers.get(query, ask)
        if isinstance(answer, NoSolution):
            raise answer
        return answer

    def try_compile(self, query: Query) -> Pins | None:
        try:
            return self.compile(query)
        except NoSolution:
            return None

    def newest(self, name: str, specifiers: str, **options: Any) -> Pin | None:
        """The best release of one package, whatever it depends on."""
        pins = self.try_compile(Query((name + specifiers,), dependencies=False, **options))
        return pins[name] if pins else None

    def install(
        self,
        wheels: Sequence[Wheel],
        target: Destination,
        downloaded: Callable[[str], None],
    ) -> None:
        """Hard-links exactly these files from uv's cache."""
        options = ["--link-mode=hardlink", *["--require-hashes"] * all(w.sha256 for w in wheels)]
        lines = [requirement(wheel) for wheel in wheels]
        status, output = self._install(wheels, lines, target, options, downloaded)
        if status != 0 and "pkg_resources" in output:
            with tempfile.TemporaryDirectory() as folder:
                options.append(f"--build-constraint={_list(folder, 'old', [OLD_SETUPTOOLS])}")
                status, output = self._install(wheels, lines, target, options, downloaded)
        if status != 0:
            raise _failure("Installing wheels failed", output)

    def unpack(self, wheel: Wheel, python: str, target: Destination) -> bool:
        """Only its files, for a Python that need not be here. False if it is no wheel."""
        options = ["--link-mode=hardlink", "--only-binary=:all:", *_for_python(python)]
        options += ["--require-hashes"] * bool(wheel.sha256)
        status, output = self._install(
            [wheel], [requirement(wheel)], target, options, lambda _: None
        )
        if status != 0 and (UNREACHABLE.search(output) or not NO_WHEEL.search(output)):
            raise _failure(f"Fetching {wheel.name} failed", output)
        return status == 0

    def build(
        self, wheel: Wheel, target: Destination, variables: Mapping[str, str], held: Sequence[str]
    ) -> str | None:
        """Builds and installs one package, and returns what was printed if that fails.

        It is built among the cell's own packages. Only if they lack its tools does it get an
        environment of its own, with `held`.
        """
        # uv's cache would give the same wheel whatever framework it was built against.
        options, lines = ["--no-cache", "--link-mode=copy"], [requirement(wheel)]
        with tempfile.TemporaryDirectory() as folder:
            for way in ("--no-build-isolation", f"--build-constraint={_list(folder, 'b', held)}"):
                status, output = self._install(
                    [wheel], lines, target, [*options, way], lambda _: None, variables
                )
                if status == 0 or "No module named" not in output:
                    break
        if status != 0 and re.search(r"Git operation failed|Failed to (fetch|download `)", output):
            raise _failure(f"Fetching {wheel.name} failed", output.replace("Failed to build", ""))
        return output if status else None

    def _install(
        self,
        wheels: Sequence[Wheel],
        lines: Sequence[str],
        target: Destination,
        options: list[str],
        downloaded: Callable[[str], None],
        own: Mapping[str, str] | None = None,
    ) -> tuple[int, str]:
        """With variables of its `own`, it keeps only those that reach the indexes."""
        arguments = [
            "install",
            "--no-deps",
            f"--python={target.python}",
            *options,
        ]
        of_torch = [wheel.name for wheel in wheels if wheel.index == PYTORCH_INDEX]
        torch_index, output = target.torch_index if of_torch else None, []
        variables = self._variables(torch_index, of_torch, target.places)
        if own is not None:
            variables = {k: v for k, v in variables.items() if FOR_FETCHING.fullmatch(k)} | {**own}
        with tempfile.TemporaryDirectory() as folder:
            listed = _list(folder, "wheels", [*target.places, *lines])
            arguments += [
                f"--{'prefix' if target.is_prefix else 'target'}={target.prefix}",
                "-r",
                listed,
            ]
            command = self._command(arguments, torch_index)
            with processes.started(command, variables, "/") as process:
                for line in process.stderr or ():
                    output.append(line)
                    if match := re.match(r"\s*Downloaded (\S+)", line):
                        downloaded(match[1])
        return process.returncode, "".join(output)

    def _compile(self, query: Query) -> Pins:
        """A setup.py that fails is given what it lacks, for this question and all later ones."""
        while True:
            is_own, helped = query.python in self._own_python, dict(self._helped)
            fetch = self._interpreter if is_own else None
            python = fetch(query.python) if fetch else Path(sys.executable)
            try:
                return self._compile_with(python, query, helped)
            except BuildFailed as failure:
                named = re.search(r"Failed to build `([\w.-]+)", failure.output)
                lacks = re.search(r"No module named '(\w+)", failure.output)
                name, is_old = named[1] if named else "", "pkg_resources" in failure.output
                if name and is_old and name not in helped:
                    self._helped.setdefault(name, False)
                elif self._interpreter and not is_own:
                    # An old setup.py may refuse any Python that is newer than itself.
                    self._own_python.add(query.python)
                elif name and lacks and query.for_builds and not helped.get(name):
                    self._helped[name] = True
                else:
                    raise

    def _compile_with(self, python: Path, query: Query, helped: Mapping[str, bool]) -> Pins:
        with tempfile.TemporaryDirectory() as folder:
            gets = {n: [OLD_SETUPTOOLS, *query.for_builds * wants] for n, wants in helped.items()}
            more = [f"{json.dumps(name)} = {json.dumps(own)}\n" for name, own in gets.items()]
            Path(folder, "uv.toml").write_text("".join(["[extra-build-dependencies]\n", *more]))
            arguments = ["compile", _list(folder, "wanted", [*query.places, *query.requirements])]
            arguments += ["-c", _list(folder, "constraints", query.constraints)]
            arguments += ["--override", _list(folder, "overrides", query.overrides)]
            arguments += [f"--python={python}", *_compile_options(query)]
            packages = tomllib.loads(self._run([*arguments, "--format=pylock.toml"], query, folder))
            sources = {}
            # Only the other format says which index each package is from.
            if self._indexes.named and query.dependencies:
                arguments += ["--emit-index-annotation", "--no-annotate"]
                listing = self._run(arguments, query, folder)
                sources = dict(
                    re.findall(r"^([\w.-]+)==.*\n\s+# from (\S+)", listing, re.MULTILINE)
                )
        return {
            package["name"]: pin_from_pylock(
                package,
                self._indexes.name_of(
                    package["name"],
                    package["version"],
                    sources.get(package["name"]),
                    query.torch_index,
                ),
            )
            for package in packages.get("packages", ())
        }

    def _run(self, arguments: list[str], query: Query, folder: str) -> str:
        wanted = {Requirement(text).name: text for text in query.requirements}
        names = [name for name in wanted if name in PYTORCH_PACKAGES or "+cu" in wanted[name]]
        # A setup.py that makes an extension asks for it, though nothing is compiled yet.
        variables = {"CUDA_HOME": folder} | self._variables(query.torch_index, names, query.places)
        command = self._command(arguments, query.torch_index)
        # Away from any project whose own uv settings would apply.
        done = processes.run(command, variables, folder)
        if done.returncode == 0:
            return done.stdout
        for words, refusal in (("No solution found", NoSolution), ("Failed to build", BuildFailed)):
            if words in done.stderr and not UNREACHABLE.search(done.stderr):
                raise refusal(_gist(done.stderr), done.stderr)
        raise _failure("An index could not be read", done.stderr)

    def _command(self, arguments: list[str], torch_index: str | None) -> list[str]:
        from uv import find_uv_bin

        return [
            find_uv_bin(),
            "--color=never",
            "pip",
            *arguments,
            *self._indexes.options(torch_index),
        ]

    def _variables(
        self, torch_index: str | None, of_torch: Sequence[str], places: Sequence[str]
    ) -> dict[str, str]:
        """Indexes go here and not on the command line, where anyone could read a password."""
        variables = {k: v for k, v in os.environ.items() if not NOT_INHERITED.fullmatch(k)}
        variables |= mirrors.uv_variables(ranked=bool(self._indexes.named))
        if places:
            # As pip takes them.
            variables.setdefault("UV_INDEX_STRATEGY", "unsafe-best-match")
        variables |= {"UV_CACHE_DIR": str(self._cache.folder("uv")), "UV_PYTHON_DOWNLOADS": "never"}
        return variables | self._indexes.variables(
            torch_index, of_torch, variables.get("UV_INDEX", "")
        )


def requirement(wheel: Wheel) -> str:
    checksum = f" --hash=sha256:{wheel.sha256}" if wheel.sha256 else ""
    return wheel.name + (f" @ {wheel.url}" if wheel.url else f"=={wheel.version}") + checksum


def _for_python(version: str) -> list[str]:
    target = f"{platform.machine()}-{MANYLINUX}"
    return [f"--python-version={versions.latest(version)}", f"--python-platform={target}"]


def _compile_options(query: Query) -> list[str]:
    lowest = "lowest-direct" if query.lowest == "direct" else "lowest"
    options = [
        "--no-header",
        *_for_python(query.python),
        f"--resolution={lowest if query.lowest else 'highest'}",
        *["--no-deps"] * (not query.dependencies),
        *(f"--only-binary={name}" for name in query.wheels_only or [":all:"]),
    ]
    if query.before:
        options.append(f"--exclude-newer={query.before.isoformat()}")
        options += [f"--exclude-newer-package={name}=false" for name in query.undated]
    return options


def _list(folder: str, name: str, lines: Sequence[str]) -> str:
    path = Path(folder, f"{name}.txt")
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)


def _gist(output: str) -> str:
    """uv's explanation, without its preamble and its hints."""
    text = output[max(output.find("error:"), 0) :].split("\nhint:")[0]
    text = re.sub(r"^error: (No solution found.*\s+cause:)?|\[stderr\][\s\S]*", "", text)
    text = " ".join(text.split())
    return shorten(re.sub(r"\w+://\S+", "an index", text), 400)


def _failure(doing: str, output: str) -> InfrastructureError:
    start = re.search(r"^\s*(error:|×)", output, re.MULTILINE)
    message = output[start.end() if start else 0 :]
    if "Failed to build" in message:
        advice = "A package has no wheel and did not build. Pin one that has under `packages:`."
        return tool_error(Cause.UNKNOWN, doing, message, advice)
    return tool_error(Cause.NETWORK, doing, message, NETWORK_ADVICE)
