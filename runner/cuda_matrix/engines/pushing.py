"""Images for other machines: self-contained, tagged for their content, and named by digest."""

import contextlib
import re
from dataclasses import replace

from docker.errors import APIError

from cuda_matrix.engines.docker.container import Container
from cuda_matrix.engines.docker.daemon import ERRORS, Daemon, asking, explanation
from cuda_matrix.engines.docker.engine import DockerEngine
from cuda_matrix.engines.docker.images import Image
from cuda_matrix.engines.options import EngineOptions
from cuda_matrix.model.config import Config
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.errors import InfrastructureError, tool_error
from cuda_matrix.model.host import Host
from cuda_matrix.support import cancellation
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.progress import Progress, Task
from cuda_matrix.support.workers import Once

DIGEST = re.compile(r"sha256:[0-9a-f]{64}")
# The rest of an image's settings, such as its parent's id, differ from one build to the next.
SETTINGS = ("Env", "User", "WorkingDir", "Entrypoint", "Cmd", "Labels", "Volumes")
ADVICE = [
    (r"unauthorized|denied|no basic auth|authentication", "Run `docker login {host}`."),
    (r"HTTP response to HTTPS", "Add {host} to the Docker daemon's insecure-registries."),
    (r"x509", "Put the registry's certificate in /etc/docker/certs.d/{host}."),
    (r"name unknown|does not exist", "Create the repository first."),
    (r"", "Check that the Docker daemon can reach {host}, then run again."),
]


class PushingEngine(DockerEngine):
    """Its containers' `image` is in the registry."""

    def __init__(
        self,
        daemon: Daemon,
        options: EngineOptions,
        config: Config,
        host: Host,
        cache: Cache,
        progress: Progress,
        repository: str,
    ) -> None:
        super().__init__(daemon, options, config, host, cache, progress)
        self._registry = Registry(daemon, repository, progress)

    def prepare(self, environment: Environment) -> Container:
        if self._options.drop_images:
            self._images.drop_made(keep=())  # those that are pushed already
        container = self.portable(environment)
        return replace(container, image=self._registry.push(container.source, title(environment)))


class Registry:
    """All images go to one repository, in which a layer that they share is stored once."""

    def __init__(self, daemon: Daemon, repository: str, progress: Progress) -> None:
        self._daemon, self._repository, self._progress = daemon, repository, progress
        self._digests: Once[str] = Once()

    def push(self, image: Image, name: str) -> str:
        """REPO:TAG@DIGEST: the tag is for people, and the digest is what a node pulls."""
        tag = tag_of(image, name)
        found = self._digests.get(tag, lambda: self._find(tag) or self._send(image, tag, name))
        return f"{self._repository}:{tag}@{found}"

    def _find(self, tag: str) -> str | None:
        """Where tags are immutable, a second push would be refused."""
        with asking("Looking in the registry"), contextlib.suppress(APIError):
            answer = self._daemon.api.inspect_distribution(f"{self._repository}:{tag}")
            return str(answer["Descriptor"]["digest"])
        return None

    def _send(self, image: Image, tag: str, name: str) -> str:
        api, reference = self._daemon.api, f"{self._repository}:{tag}"
        with asking("Pushing the image"), self._progress.task("push", f"Pushing {name}") as task:
            api.tag(image.id, self._repository, tag)
            try:
                return self._follow(tag, task)
            except APIError as error:
                raise self._refusal(explanation(error)) from error
            finally:
                # The tag would keep the image from `matrix clean`.
                with contextlib.suppress(*ERRORS):
                    api.remove_image(reference, noprune=True)

    def _follow(self, tag: str, task: Task) -> str:
        found = None
        for event in self._daemon.api.push(self._repository, tag, stream=True, decode=True):
            cancellation.check()
            if "error" in event:
                raise self._refusal(event["error"])
            status = event.get("status", "")
            task.status(f"{status} {event.get('progress', '').rpartition(']')[2].strip()}")
            if "digest:" in status and (match := DIGEST.search(status)):
                found = match[0]
        if found := found or self._find(tag):
            return found
        raise self._refusal("the daemon named no digest")

    def _refusal(self, message: str) -> InfrastructureError:
        advice = next(text for pattern, text in ADVICE if re.search(pattern, message, re.I))
        host = self._repository.partition("/")[0]
        doing = f"Pushing to {self._repository} failed"
        return tool_error(Cause.NETWORK, doing, message, advice.format(host=host))


def title(environment: Environment) -> str:
    label = environment.label
    words = [label.framework, label.version, label.cuda and f"cuda{label.cuda}"]
    return "-".join(filter(None, words))


def tag_of(image: Image, name: str) -> str:
    """The same on every machine that builds the same layers."""
    settings = {key: image.settings.get(key) or None for key in SETTINGS}
    content = digest(image.details["RootFS"].get("Layers"), image.details["Architecture"], settings)
    return f"{re.sub(r'[^A-Za-z0-9_.-]', '-', name)[:100]}-{content}"
