"""Ways to run a cell. Nothing outside this package knows which one does."""

from cuda_matrix.cache import Cache
from cuda_matrix.config.model import Config
from cuda_matrix.engines.protocol import Engine
from cuda_matrix.errors import Setback
from cuda_matrix.host import Host
from cuda_matrix.progress import Progress


def choose(
    name: str, link: bool, config: Config, host: Host, cache: Cache, progress: Progress
) -> Engine:
    """`auto` is Docker when a daemon answers, else local. Says which."""
    from cuda_matrix.engines.local import LocalEngine

    if name == "local":
        progress.say("Engine: local")
        return LocalEngine(config, host, cache)
    from cuda_matrix.engines.docker.daemon import Daemon
    from cuda_matrix.engines.docker.engine import DockerEngine

    daemon = Daemon(cache)
    try:
        progress.say(f"Engine: {daemon.describe()}")
    except Setback as silence:
        if name == "auto":
            progress.say("Engine: local, since no Docker daemon answers")
            return LocalEngine(config, host, cache)
        # Each cell will say so, and results.json with it.
        progress.say(silence.reason)
    return DockerEngine(daemon, link, config, host, cache, progress)
