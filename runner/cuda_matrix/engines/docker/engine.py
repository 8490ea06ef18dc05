"""Makes an environment into an image, and decides what its container mounts."""

import os
import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from docker.types import Mount

from cuda_matrix.engines import common
from cuda_matrix.engines.build import host_files, project
from cuda_matrix.engines.build.archive import Archive, Member, tree
from cuda_matrix.engines.docker import gpu, survey
from cuda_matrix.engines.docker.container import SITE, Container
from cuda_matrix.engines.docker.daemon import OURS, Daemon, asking
from cuda_matrix.engines.docker.images import Image, Images
from cuda_matrix.engines.options import EngineOptions
from cuda_matrix.install import bases
from cuda_matrix.install.bases import DEFAULT_BASE
from cuda_matrix.install.disk import chain
from cuda_matrix.install.links import prefix_of
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Base, Copies
from cuda_matrix.model.environment import CONTAINER_PREFIX, Environment, Layer
from cuda_matrix.model.errors import CellError, one_cell
from cuda_matrix.model.host import Gpu, Host
from cuda_matrix.model.lock import Note
from cuda_matrix.resolve.locking import installs_nothing
from cuda_matrix.support import assets
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.hashing import digest
from cuda_matrix.support.progress import Progress
from cuda_matrix.system.devices import select

HOST_BASE = Note(
    "host-base", f"{DEFAULT_BASE} could not be pulled; the base is made from host files"
)
TMP = Path("/tmp")


class DockerEngine:
    name = "docker"
    at_once = None

    def __init__(
        self,
        daemon: Daemon,
        options: EngineOptions,
        config: Config,
        host: Host,
        cache: Cache,
        progress: Progress,
    ) -> None:
        self._daemon, self._options = daemon, options
        self._config, self._host, self._cache = config, host, cache
        self._images, self._progress = Images(daemon, progress), progress

    def hosts(self) -> Sequence[Host]:
        return [self._machine if isinstance(self._machine, Host) else Host()]

    def admit(self, cell: Cell) -> None:
        self._daemon.describe()
        if isinstance(self._machine, CellError):
            raise self._machine

    @cached_property
    def _machine(self) -> Host | CellError:
        if not self._daemon.is_remote:
            return self._host
        try:
            with one_cell():
                found = survey.remote_host(self._daemon, self._images, self._progress)
        except CellError as error:
            return error
        return select(found, self._options.gpus)

    def stamp(self, cell: Cell, bases: Sequence[str]) -> object:
        names = bases or ([] if installs_nothing(cell) else [DEFAULT_BASE])
        with asking("Looking for the base"):
            found = [image and image.id for image in map(self._images.find, names)]
        return self._daemon.identity, self._options.link, self._user(), found

    def copies(self) -> Copies | None:
        if self._options.link or self._daemon.folder is None:
            return None
        with asking("Listing the images"):
            return Copies(self._daemon.folder, self._images.chains(), self._options.drop_images)

    def close(self) -> None:
        if self._options.drop_images:
            self._images.drop_made(keep=())
        self._daemon.close()

    def prepare(self, environment: Environment) -> Container:
        if self._options.drop_images:
            self._images.drop_made(keep=_chains(environment))
        return self._container(environment, portable=False)

    def portable(self, environment: Environment) -> Container:
        """One whose `source` image holds all that the cell needs, for another machine to run."""
        return self._container(environment, portable=True)

    def _container(self, environment: Environment, portable: bool) -> Container:
        with asking("Making the image"):
            self._daemon.remove_orphans()
            image, notes = self._base(environment)
            base = image
            shared = not portable and self._daemon.sees_our_paths(image.id)
            mounts = self._private_folders(environment, shared)
            # An image's own user may not be able to read our cache.
            if shared and not environment.as_is and (self._options.link or environment.host_files):
                mounts += self._linked(environment)
            else:
                image = self._with_layers(image, environment)
            image = self._with_probes(image)
            if not (environment.as_is or environment.host_files):
                image = self._with_dockerfile(image, environment)
            named = base if environment.as_is else image
            has_checks = any(cell.checks for cell in self._config.cells)
            if not shared and (has_checks or self._options.interactive):
                image = self._with_project(image)
        # A file system on /tmp would hide what was copied below it, or clash with a mount on it.
        paths = environment.host_files.paths if environment.host_files else ()
        tmp_is_taken = any(p == TMP or (not shared and p.is_relative_to(TMP)) for p in paths)
        return Container(
            daemon=self._daemon,
            environment=environment,
            source=image,
            mounts=mounts,
            project=_bind(self._config.folder, SITE.project) if shared else None,
            scratch="/var/tmp" if tmp_is_taken else str(TMP),
            user=None if environment.as_is else self._user(),
            passthroughs=partial(self._passthroughs, environment, shared),
            image=named.tag,
            base=Base(base.tag, base.id, base.variables),
            notes=notes,
        )

    def _base(self, environment: Environment) -> tuple[Image, tuple[Note, ...]]:
        if environment.bases:
            return self._images.fetch(environment.bases), ()
        # What was installed on this machine needs this machine's C library.
        if environment.host_files:
            return self._images.host_base, ()
        if default := self._images.default_base:
            return default, ()
        return self._images.host_base, (HOST_BASE,)

    def _with_layers(self, image: Image, environment: Environment) -> Image:
        if environment.host_files:
            files = host_files.copy_of(environment.host_files)
            image = self._images.add(image, "the environment", files.stamp(), lambda: files)
        for layer, key in zip(environment.layers, _chains(environment), strict=True):
            image = self._images.add(image, layer.title, key, partial(_files, layer))
        return image

    def _with_probes(self, image: Image) -> Image:
        files = Archive(
            [
                *tree(assets.PROBES, SITE.probes, skip=["__pycache__"]),
                # A new volume takes its permissions from here.
                *(Member(folder, mode=0o1777) for folder in (SITE.home, SITE.jit_cache)),
            ]
        )
        return self._images.add(image, "the probes", files.content_key(), lambda: files)

    def _with_dockerfile(self, parent: Image, environment: Environment) -> Image:
        label = environment.label
        text = self._config.template or (assets.IMAGES / "cell.Dockerfile.j2").read_text("utf-8")
        variables = environment.variables(CONTAINER_PREFIX, _search_paths(parent))
        dockerfile = bases.render(text, label, parent=parent.tag, variables=variables)
        words = [label.framework, label.version, f"cuda{label.cuda}"]
        name = re.sub(r"[^\w.-]", "-", "-".join(filter(None, words)))
        return self._images.build(f"cuda-matrix:{name}", dockerfile, self._config.template_folder)

    def _with_project(self, image: Image) -> Image:
        files = project.copy_of(self._config, SITE.project)
        return self._images.add(image, "your project", files.stamp(), lambda: files)

    def _linked(self, environment: Environment) -> list[Mount]:
        files = environment.host_files
        mounts = [_bind(path, str(path)) for path in host_files.mounts(files)] if files else []
        return [*mounts, _bind(prefix_of(environment.layers, self._cache), CONTAINER_PREFIX)]

    def _private_folders(self, environment: Environment, shared: bool) -> list[Mount]:
        """A volume if the daemon cannot see the cache, or if another user would write to it."""
        name = common.jit_folder(environment)
        if shared and not environment.as_is:
            jit = _bind(self._cache.folder("jit", name), SITE.jit_cache, read_only=False)
        else:
            owner = environment.bases if environment.as_is else self._user()
            volume = f"cuda-matrix-jit-{digest(name, owner, self._cache.root)}"
            jit = Mount(SITE.jit_cache, volume, type="volume", labels=OURS)
        # A volume with no name goes with its container.
        return [Mount(SITE.home, "", type="volume", labels=OURS), jit]

    def _passthroughs(
        self, environment: Environment, shared: bool, gpus: Sequence[Gpu]
    ) -> list[gpu.Passthrough]:
        # Podman accepts the toolkit's request and attaches nothing.
        managed = [*([] if self._daemon.is_podman else [gpu.toolkit(gpus)]), gpu.cdi()]
        by_hand = [gpu.device_nodes(self._host)] if shared else []
        # The toolkit writes into /usr and /etc, which an `env:` has mounted read-only.
        # Podman before 5.4 passes over CDI's request in silence too.
        first = environment.host_files or self._daemon.is_podman
        return [*by_hand, *managed] if first else [*managed, *by_hand]

    def _user(self) -> str:
        # Under a rootless daemon the container's root is the calling user.
        return "0:0" if self._daemon.is_rootless else f"{os.getuid()}:{os.getgid()}"


def _chains(environment: Environment) -> list[str]:
    keys = [layer.path.name for layer in environment.layers]
    return [chain(keys[: count + 1]) for count in range(len(keys))]


def _files(layer: Layer) -> Archive:
    return Archive(tree(layer.path, CONTAINER_PREFIX))


def _bind(source: Path, target: str, read_only: bool = True) -> Mount:
    return Mount(target, str(source), type="bind", read_only=read_only)


def _search_paths(image: Image) -> dict[str, str]:
    return {name: v for name, v in image.variables.items() if name in ("PATH", "LD_LIBRARY_PATH")}
