"""Picks the engine that the options ask for."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from cuda_matrix.config import settings
from cuda_matrix.config.cluster import NAMESPACE
from cuda_matrix.engines.options import ENGINES, EngineOptions
from cuda_matrix.model.config import Config
from cuda_matrix.model.engine import Engine
from cuda_matrix.model.errors import CellError
from cuda_matrix.model.host import Host
from cuda_matrix.support import versions
from cuda_matrix.support.cache import Cache
from cuda_matrix.support.errors import UsageError
from cuda_matrix.support.progress import Progress
from cuda_matrix.support.text import did_you_mean

if TYPE_CHECKING:
    from cuda_matrix.engines.pushing import PushingEngine

OLDEST_KUBERNETES_CLIENT = 37


def choose(
    options: EngineOptions,
    config: Config,
    here: Callable[[], Host],
    cache: Cache,
    progress: Progress,
) -> Engine:
    """`auto` is Docker when a daemon answers, else local. Says which."""
    if options.engine not in ENGINES:
        raise UsageError(
            f"there is no engine '{options.engine}'. {did_you_mean(options.engine, ENGINES)}"
        )
    if options.engine == "kubernetes":
        return _kubernetes(options, config, cache, progress)
    # Passed over in silence, these would give results for this machine in place of the fleet's.
    if options.kubeconfig or options.kube_context or options.namespace:
        raise UsageError("--kubeconfig, --kube-context and --namespace need --engine kubernetes.")
    if options.push:
        return _pushing(options, config, here(), cache, progress)
    if options.registry:
        raise UsageError("--registry needs --engine kubernetes, or `matrix build --push`.")
    from cuda_matrix.engines.local import LocalEngine

    if options.engine == "local":
        if options.host:
            raise UsageError("--host names a Docker daemon, and --engine local uses none.")
        return LocalEngine(config, here(), cache)
    from cuda_matrix.engines.docker.daemon import Daemon
    from cuda_matrix.engines.docker.engine import DockerEngine

    daemon = Daemon(cache, options.host)
    try:
        progress.say(f"Engine: {daemon.describe()}")
    except CellError as silence:
        # This machine's GPU is no substitute for another's.
        if options.engine == "auto" and not options.host:
            daemon.close()
            progress.say("Engine: local, since no Docker daemon answers")
            return LocalEngine(config, here(), cache)
        # Each cell will say so, and results.json with it.
        progress.say(silence.reason)
    host = Host() if daemon.is_remote else here()
    return DockerEngine(daemon, options, config, host, cache, progress)


def _pushing(
    options: EngineOptions, config: Config, host: Host, cache: Cache, progress: Progress
) -> "PushingEngine":
    from cuda_matrix.engines.docker.daemon import Daemon
    from cuda_matrix.engines.pushing import PushingEngine

    if options.link or options.engine == "local":
        option = "--link" if options.link else "--engine local"
        raise UsageError(f"{option} makes no image that another machine can run. Leave it out.")
    if not (repository := options.registry or config.registry):
        raise UsageError(
            "the images need a repository. "
            f"Pass --registry HOST/REPO, or set `registry` in {config.path}."
        )
    try:
        repository = settings.repository(repository)
    except ValueError as error:
        raise UsageError(f"--registry {error}.") from None
    if any(cell.checks for cell in config.cells):
        progress.say(f"For the checks, {config.folder} goes into the images and to {repository}")
    daemon = Daemon(cache, options.host)
    return PushingEngine(daemon, options, config, host, cache, progress, repository)


def _kubernetes(options: EngineOptions, config: Config, cache: Cache, progress: Progress) -> Engine:
    if options.interactive:
        raise UsageError("a shell cannot be opened on the cluster. --engine docker opens one here.")
    if "all" not in options.gpus:
        raise UsageError("--gpus is for this machine. Choose nodes with `node_selector`.")
    if options.namespace and not NAMESPACE.fullmatch(options.namespace):
        raise UsageError("--namespace takes up to 63 lower-case letters, digits and '-'.")
    builder = _pushing(options, config, Host(), cache, progress)
    _require_client()
    from cuda_matrix.engines.kubernetes import access
    from cuda_matrix.engines.kubernetes.engine import KubernetesEngine

    cluster = replace(
        config.kubernetes,
        context=options.kube_context or config.kubernetes.context,
        namespace=options.namespace or config.kubernetes.namespace,
    )
    found = access.find(cluster, Path(options.kubeconfig) if options.kubeconfig else None)
    progress.say(f"Engine: Kubernetes, by {found.title}, in the namespace {found.namespace}")
    return KubernetesEngine(found, cluster, builder, progress)


def _require_client() -> None:
    """By its metadata: a project's own `kubernetes` folder would import just as well."""
    from importlib import metadata

    found = next(iter(metadata.distributions(name="kubernetes")), None)
    if not found or versions.major(found.version) < OLDEST_KUBERNETES_CLIENT:
        raise UsageError(
            f"--engine kubernetes needs version {OLDEST_KUBERNETES_CLIENT} or newer of the Python "
            "client. Install cuda-matrix with its extra: cuda-matrix[kubernetes]."
        )
