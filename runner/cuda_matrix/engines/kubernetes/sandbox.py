"""A cell whose image is in the registry, ready to run on any pool."""

import posixpath
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

from cuda_matrix.engines import common, pushing
from cuda_matrix.engines.docker.container import Container
from cuda_matrix.engines.kubernetes import manifest
from cuda_matrix.engines.kubernetes.jobs import Jobs
from cuda_matrix.engines.kubernetes.nodes import Pool
from cuda_matrix.model.config import Cluster
from cuda_matrix.model.engine import Launch
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.lock import Note
from cuda_matrix.support.errors import UsageError

# GKE's device plugin mounts the driver here, and leaves the search path to the pod.
DRIVER_FOLDER = "/usr/local/nvidia/lib64"


class Remote:
    def __init__(
        self, container: Container, pools: Sequence[Pool], settings: Cluster, jobs: Jobs
    ) -> None:
        self._container, self._settings, self._jobs = container, settings, jobs
        self._pools = {pool.selector: pool for pool in pools}
        self._user = str(container.source.settings.get("User") or "")
        self.site, self.base, self.image = container.site, container.base, container.image
        self.digest = container.image.rpartition("@")[2]
        self.notes = container.notes + self._other_user()

    def run(self, launch: Launch) -> AbstractContextManager[Iterator[str]]:
        # A look at the image's own files, which needs no GPU and so no node.
        if launch.host is None:
            return self._container.run(launch)
        common.refuse_data(launch)
        pool = self._pools[launch.host.selector]
        if pool.outage:
            reason = f"The Job is unschedulable: {pool.outage}."
            raise InfrastructureError(
                Cause.ENGINE, reason, "Run again once one of these nodes is back."
            )
        job = manifest.job(self._work(launch, pool), self._settings)
        return self._jobs.run(job, resumable=launch.key is not None)

    def interact(self, launch: Launch) -> int:
        raise UsageError("a Job has no terminal. Use --engine docker.")

    def _work(self, launch: Launch, pool: Pool) -> manifest.Work:
        container, site = self._container, self.site
        environment, of_image = container.environment, container.source.variables
        variables = common.variables(environment, site, launch, of_image, DRIVER_FOLDER)
        # Those describe this machine's CPU, and the node's may be another.
        variables = {name: v for name, v in variables.items() if name not in common.INHERITED}
        # The image has its own already, and whoever can read the Job must not see them.
        variables = {name: v for name, v in variables.items() if of_image.get(name) != v}
        return manifest.Work(
            title=pushing.title(environment),
            key=launch.key,
            image=self.image,
            image_user=self._user,
            python=posixpath.join(site.prefix, environment.native_python or environment.python),
            command=launch.command,
            variables=variables | {"USER": "matrix", "TMPDIR": container.scratch},
            folder=site.project if launch.with_project else site.home,
            writable=[container.scratch, site.home, site.jit_cache],
            selector=pool.selector,
        )

    def _other_user(self) -> tuple[Note, ...]:
        uid = manifest.user(self._user, self._settings).get("runAsUser")
        if not self._container.environment.as_is or uid is None or self._settings.user is not None:
            return ()
        return (Note("other-user", f"ran as uid {uid}, not as the image's {self._user or 'root'}"),)
