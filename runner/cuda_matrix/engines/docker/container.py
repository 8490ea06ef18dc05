"""A cell's container: no network, no capabilities, a read-only root, and the calling user."""

import contextlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from docker.errors import APIError
from docker.types import LogConfig, Mount

from cuda_matrix.engines import common
from cuda_matrix.engines.docker import terminal
from cuda_matrix.engines.docker.daemon import Daemon, asking, explanation
from cuda_matrix.engines.docker.gpu import NO_GPU, Passthrough
from cuda_matrix.engines.docker.images import Image
from cuda_matrix.model.engine import OUT, Base, Launch, Site
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import CONTAINER_PREFIX, Environment
from cuda_matrix.model.errors import IncompatibleError, InfrastructureError, tool_error
from cuda_matrix.model.host import Gpu
from cuda_matrix.model.lock import Note

SITE = Site(
    prefix=CONTAINER_PREFIX,
    probes="/matrix/probes",
    home="/matrix/home",
    jit_cache="/matrix/jit",
    project="/matrix/project",
)
# A DataLoader's workers pass their batches through it. Only what is used is taken.
SHARED_MEMORY = "16g"
STREAMS = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
LIFELINE = {"MATRIX_ENDS_WITH_INPUT": "1"}
NO_SUCH_PROGRAM = re.compile(r"executable file not found|exec: .*(no such file|permission denied)")


@dataclass(frozen=True)
class Container:
    daemon: Daemon
    environment: Environment
    source: Image
    mounts: list[Mount]
    # None if the project is in the image.
    project: Mount | None
    scratch: str
    # None keeps the image's own.
    user: str | None
    passthroughs: Callable[[Sequence[Gpu]], list[Passthrough]]
    image: str
    base: Base
    notes: tuple[Note, ...]
    site: Site = SITE

    @property
    def digest(self) -> str:
        return self.source.id

    @contextlib.contextmanager
    def run(self, launch: Launch) -> Iterator[Iterator[str]]:
        # Its input closes when our connection does, so the probes end even if we are killed.
        attach = partial(self.daemon.api.attach_socket, params=STREAMS)
        with self._started(launch, attach, LIFELINE, stdin_open=True) as (_, socket):
            yield common.lines(terminal.output(socket))
            # The output of a container whose daemon has died just ends.
            self.daemon.api.ping()

    def interact(self, launch: Launch) -> int:
        api, is_terminal = self.daemon.api, sys.stdin.isatty() and sys.stdout.isatty()
        attach = partial(api.attach_socket, params=STREAMS)
        with self._started(launch, attach, {}, stdin_open=True, tty=is_terminal) as (
            container,
            socket,
        ):
            if is_terminal:
                terminal.relay_terminal(socket, partial(api.resize, container))
            else:
                terminal.relay_streams(socket)
            return int(api.wait(container)["StatusCode"])

    @contextlib.contextmanager
    def _started(
        self, launch: Launch, attach: Callable[[Any], Any], more: dict[str, str], **options: Any
    ) -> Iterator[tuple[Any, Any]]:
        """A running container and its output, by the first way of passing the GPU that works."""
        with asking("Running the container"), contextlib.ExitStack() as cleanup:
            refusals = []
            for way in self.passthroughs(launch.gpus) if launch.gpus else [NO_GPU]:
                try:
                    container = self._create(launch, way, more, **options)
                    cleanup.callback(self.daemon.remove, container)
                    output = attach(container)
                    cleanup.callback(terminal.close, output)
                    self.daemon.api.start(container)
                    break
                except APIError as error:
                    _raise_unless_passthrough(error, way)
                    refusals.append(f"{way.name}: {explanation(error)}")
            else:
                raise tool_error(
                    Cause.GPU_NOT_VISIBLE,
                    "The GPU could not be passed into the container",
                    "; ".join(refusals),
                    "Install the NVIDIA container toolkit, or use --engine local.",
                )
            yield container, output

    def _create(
        self, launch: Launch, way: Passthrough, more: dict[str, str], **options: Any
    ) -> Any:
        api = self.daemon.api
        variables = common.variables(
            self.environment, SITE, launch, self.source.variables, way.library_folder
        )
        project = [self.project] if launch.with_project and self.project else []
        if not self.project:
            common.refuse_data(launch)
        for name, path in common.shared_paths(launch).items() if self.project else ():
            variables[name] = f"/matrix/shared/{name}/{path.name}"
            project.append(Mount(variables[name], str(path), type="bind", read_only=name != OUT))
        mounts = {mount["Target"]: mount for mount in [*self.mounts, *project, *way.mounts]}
        return self.daemon.create(
            self.source.id,
            entrypoint=list(launch.command[:1]),
            command=list(launch.command[1:]),
            environment=variables | way.variables | more | {"TMPDIR": self.scratch},
            user=self.user,
            working_dir=SITE.project if launch.with_project else SITE.home,
            # Podman sets a timer even for none, and fails where there is no systemd.
            healthcheck={"test": ["NONE"]} if self.source.settings.get("Healthcheck") else None,
            host_config=api.create_host_config(
                network_mode="none",
                cap_drop=["ALL"],
                # Labelling would keep the container from our mounts under SELinux.
                security_opt=["no-new-privileges", "label=disable"],
                read_only=True,
                # Remapped, the calling user would be a stranger to the folders that we mount.
                userns_mode="host" if self.user and self.daemon.remaps_users else None,
                # Run-time compilers load what they write there.
                tmpfs={self.scratch: "rw,exec,mode=1777"},
                shm_size=SHARED_MEMORY,
                mounts=list(mounts.values()),
                device_requests=way.requests,
                devices=way.devices,
                group_add=way.groups,
                log_config=LogConfig(type="none"),
            ),
            **options,
        )


def _raise_unless_passthrough(error: APIError, way: Passthrough) -> None:
    """Returns if another way of passing the GPU is worth a try."""
    message = explanation(error)
    if match := re.search(r"unsatisfied condition: (cuda>=[\d.]*\d)", message):
        raise IncompatibleError(
            Cause.DRIVER_TOO_OLD,
            f"The container toolkit refuses this image on this driver: it requires {match[1]}.",
            "Upgrade the driver, or use an image for an older CUDA.",
        ) from error
    if NO_SUCH_PROGRAM.search(message):
        raise InfrastructureError(
            Cause.PYTHON_ABI, f"The cell's program cannot start: {message}", "Check the base."
        )
    if way is NO_GPU:
        raise error
