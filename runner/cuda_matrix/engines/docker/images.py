"""Images: a base, layers streamed on top of it, and then the cell's Dockerfile."""

import io
import platform
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from docker.errors import APIError, ImageNotFound
from docker.utils import parse_repository_tag, tar

from cuda_matrix.build import archive, system
from cuda_matrix.build.archive import Archive
from cuda_matrix.build.bases import DEFAULT_BASE
from cuda_matrix.cache import digest
from cuda_matrix.engines.docker.daemon import OURS, Daemon, explanation
from cuda_matrix.errors import Setback, Unavailable, trouble
from cuda_matrix.progress import Progress

LAYER_REPOSITORY = "cuda-matrix/layer"
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
NO_SUCH_TAG = re.compile(
    r"manifest unknown|manifest for \S+ not found|: not found|no matching manifest"
)


@dataclass(frozen=True)
class Image:
    tag: str
    # As `docker inspect` gives them.
    details: dict[str, Any]

    @property
    def id(self) -> str:
        return str(self.details["Id"])

    @property
    def variables(self) -> dict[str, str]:
        pairs = (entry.partition("=") for entry in self.settings.get("Env") or ())
        return {name: value for name, _, value in pairs}

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self.details.get("Config") or {})


class Images:
    def __init__(self, daemon: Daemon, progress: Progress) -> None:
        self._daemon, self._progress = daemon, progress

    def find(self, tag: str) -> Image | None:
        try:
            return Image(tag, self._daemon.api.inspect_image(tag))
        except ImageNotFound:
            return None

    def fetch(self, names: Sequence[str]) -> Image:
        """The first of these that the daemon has or can pull."""
        for name in names:
            if image := self.find(name) or self._pull(name):
                return image
        raise Unavailable(
            f"The registry has no image {' or '.join(names)}.",
            "Check the tag. NVIDIA deletes the tags of old CUDA releases.",
        )

    @cached_property
    def default_base(self) -> Image | None:
        """None if it cannot be pulled."""
        try:
            return self.fetch([DEFAULT_BASE])
        except Setback:
            return None

    @cached_property
    def host_base(self) -> Image:
        files = system.base()
        return self.add(
            None, "a base from this machine's files", files.content_key(), lambda: files
        )

    def add(
        self, parent: Image | None, title: str, key: str, files: Callable[[], Archive]
    ) -> Image:
        """`parent` with one more layer. `key` names its content, so it is sent only once."""
        tag = f"{LAYER_REPOSITORY}:{digest(parent and parent.id, key)}"
        if image := self.find(tag):
            return image
        layer = files()
        with self._progress.task(f"Adding {title} to the image", layer.size(), "MB") as task:
            if parent is None or self._daemon.takes_partial_images:
                stream = archive.image(layer, _configuration(parent), tag, task.advance)
                _finish("Loading a layer", self._daemon.api.load_image(stream))
            else:
                self._commit(parent, layer, tag, task.advance)
        return self._made(tag)

    def build(self, name: str, dockerfile: str, context: Path | None) -> Image:
        """The user's template may COPY from its folder, and use the network. Ours needs neither."""
        tag = f"{name}-{digest(dockerfile)[:12]}"
        # Only the builder knows whether the files that a template copies have changed.
        if context is None and (image := self.find(tag)):
            return image
        source: dict[str, Any] = {"fileobj": io.BytesIO(dockerfile.encode())}
        if context is None:
            source["network_mode"] = "none"
        elif re.search(r"(?im)^\s*(COPY|ADD)\s", dockerfile):
            source = {"fileobj": _context(context, dockerfile), "custom_context": True}
            source["dockerfile"] = ".matrix.Dockerfile"
        with self._progress.task("Building the image"):
            output = self._daemon.api.build(
                tag=tag,
                rm=True,
                forcerm=True,
                decode=True,
                use_config_proxy=bool(context),
                **source,
            )
            _finish("Building the image", output)
        return self._made(tag)

    def _made(self, tag: str) -> Image:
        return Image(tag, self._daemon.api.inspect_image(tag))

    def _commit(self, parent: Image, layer: Archive, tag: str, sent: Callable[[int], None]) -> None:
        """The slower way, whose digests vary: unpack into a container, and commit that."""

        def stream() -> Iterator[bytes]:
            for chunk in layer.stream():
                sent(len(chunk))
                yield chunk

        api = self._daemon.api
        command = parent.settings.get("Cmd") or ["/bin/sh"]
        container = api.create_container(parent.id, command, labels=OURS, use_config_proxy=False)
        try:
            api.put_archive(container, "/", stream())
            api.commit(container, *parse_repository_tag(tag))
        finally:
            self._daemon.remove(container)

    def _pull(self, name: str) -> Image | None:
        """None if the registry answers that there is no such tag."""
        try:
            with self._progress.task(f"Pulling {name}"):
                events = self._daemon.api.pull(name, stream=True, decode=True)
                message = next((event["error"] for event in events if "error" in event), None)
        except APIError as error:
            message = explanation(error)
        if message is None:
            return self._made(name)
        if NO_SUCH_TAG.search(message):
            return None
        advice = "Check the name, the network and `docker login`, then run again."
        raise trouble("network", f"Pulling {name} failed", message, advice)


def _configuration(parent: Image | None) -> dict[str, Any]:
    settings: dict[str, Any] = parent.settings if parent else {"Cmd": ["/bin/sh"]}
    machine = ARCHITECTURES.get(platform.machine(), platform.machine())
    return {
        "architecture": parent.details["Architecture"] if parent else machine,
        "os": "linux",
        "config": settings | {"Labels": (settings.get("Labels") or {}) | OURS},
        "rootfs": {"diff_ids": parent.details["RootFS"].get("Layers", []) if parent else []},
    }


def _context(folder: Path, dockerfile: str) -> Any:
    ignore = folder / ".dockerignore"
    lines = ignore.read_text("utf-8", "replace").splitlines() if ignore.is_file() else []
    patterns = [line.strip() for line in lines if line.strip() and not line.startswith("#")]
    return tar(folder, exclude=patterns, dockerfile=(".matrix.Dockerfile", dockerfile))


def _finish(doing: str, events: Iterator[dict[str, Any]] | None) -> None:
    """The daemon reports a failure inside the stream, after it has answered 200."""
    recent: list[str] = []
    for event in events or ():
        if "error" in event:
            message = f"{event['error']} {''.join(recent[-3:])[-300:]}"
            raise trouble("engine", f"{doing} failed", message, "Check the base and the template.")
        if not event.get("stream", "").startswith((" --->", "Removing", "Step ")):
            recent.append(event.get("stream", ""))
