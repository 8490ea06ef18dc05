"""Picks the engine that the options ask for."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from cuda_matrix.engines.options import EngineOptions
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Engine
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.host import Host
from cuda_matrix.support import versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.progress import Progress

if TYPE_CHECKING:
    from cuda_matrix.engines.pushing import PushingEngine

OLDEST_KUBERNETES_CLIENT = 37


def choose(
    choice: EngineOptions,
    config: Config,
    here: Callable[[], Host],
    cache: Cache,
    progress: Progress,
) -> Engine:
    """`auto` is Docker when a daemon answers, else local. Says which."""
    if choice.engine == "kubernetes":
        return _kubernetes(choice, config, cache, progress)
    # Passed over in silence, these would give results for this machine in place of the fleet's.
    if choice.kubeconfig or choice.kube_context or choice.namespace:
        raise UsageError("--kubeconfig, --kube-context and --namespace need --engine kubernetes.")
    if choice.push:
        return _pushing(choice, config, here(), cache, progress)
    if choice.registry:
        raise UsageError("--registry needs --engine kubernetes, or `matrix build --push`.")
    from cuda_matrix.engines.local import LocalEngine

    if choice.engine == "local":
        if choice.host:
            raise UsageError("--host names a Docker daemon, and --engine local uses none.")
        progress.say("Engine: local")
        return LocalEngine(config, here(), cache)
    from cuda_matrix.engines.docker.daemon import Daemon
    from cuda_matrix.engines.docker.engine import DockerEngine

    daemon = Daemon(cache, choice.host)
    try:
        progress.say(f"Engine: {daemon.describe()}")
    except CellError as silence:
        # This machine's GPU is no substitute for another's.
        if choice.engine == "auto" and not choice.host:
            progress.say("Engine: local, since no Docker daemon answers")
            return LocalEngine(config, here(), cache)
        # Each cell will say so, and results.json with it.
        progress.say(silence.reason)
    host = Host() if daemon.is_remote else here()
    return DockerEngine(daemon, choice, config, host, cache, progress)


def _pushing(
    choice: EngineOptions, config: Config, host: Host, cache: Cache, progress: Progress
) -> "PushingEngine":
    from cuda_matrix.engines.docker.daemon import Daemon
    from cuda_matrix.engines.pushing import PushingEngine

    if choice.link or choice.engine == "local":
        option = "--link" if choice.link else "--engine local"
        raise UsageError(f"{option} makes no image that another machine can run. Leave it out.")
    if not (repository := choice.registry or config.registry):
        raise UsageError(
            "the images need a repository. "
            f"Pass --registry HOST/REPO, or set `registry` in {config.path}."
        )
    if any(cell.checks for cell in config.cells):
        progress.say(f"For the checks, {config.folder} goes into the images and to {repository}")
    daemon = Daemon(cache, choice.host)
    return PushingEngine(daemon, choice, config, host, cache, progress, repository)


def _kubernetes(choice: EngineOptions, config: Config, cache: Cache, progress: Progress) -> Engine:
    if choice.command == "shell":
        raise UsageError("a shell cannot be opened on the cluster. --engine docker opens one here.")
    if "all" not in choice.gpus:
        raise UsageError("--gpus is for this machine. Choose nodes with `node_selector`.")
    builder = _pushing(choice, config, Host(), cache, progress)
    _require_client()
    from cuda_matrix.engines.kubernetes import access
    from cuda_matrix.engines.kubernetes.engine import KubernetesEngine

    settings = replace(
        config.kubernetes,
        context=choice.kube_context or config.kubernetes.context,
        namespace=choice.namespace or config.kubernetes.namespace,
    )
    found = access.find(settings, choice.kubeconfig)
    progress.say(f"Engine: Kubernetes, by {found.title}, in the namespace {found.namespace}")
    return KubernetesEngine(found, settings, builder, progress)


def _require_client() -> None:
    """By its metadata: a project's own `kubernetes` folder would import just as well."""
    from importlib import metadata

    found = next(iter(metadata.distributions(name="kubernetes")), None)
    if not found or versions.major(found.version) < OLDEST_KUBERNETES_CLIENT:
        raise UsageError(
            f"--engine kubernetes needs version {OLDEST_KUBERNETES_CLIENT} or newer of the Python "
            "client. Install cuda-matrix with its extra: cuda-matrix[kubernetes]."
        )
