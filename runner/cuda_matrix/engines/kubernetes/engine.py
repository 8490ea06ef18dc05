"""Builds with Docker here, and probes on the cluster's nodes."""

import platform
from collections.abc import Sequence
from functools import cached_property

from cuda_matrix.catalog import toolkits
from cuda_matrix.engines.docker.images import ARCHITECTURES
from cuda_matrix.engines.kubernetes import nodes
from cuda_matrix.engines.kubernetes.access import Access
from cuda_matrix.engines.kubernetes.api import Api, whole_list
from cuda_matrix.engines.kubernetes.jobs import Jobs
from cuda_matrix.engines.kubernetes.nodes import Pool
from cuda_matrix.engines.kubernetes.sandbox import Remote
from cuda_matrix.engines.pushing import PushingEngine
from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Cluster
from cuda_matrix.model.engine import Copies
from cuda_matrix.model.enums import Cause
from cuda_matrix.model.environment import Environment
from cuda_matrix.model.errors import InfrastructureError
from cuda_matrix.model.host import Gpu, Host
from cuda_matrix.support.progress import Progress

# Beside a log for each Job: the watch, and the requests that come and go.
SPARE_CONNECTIONS = 4


class KubernetesEngine:
    name = "kubernetes"

    def __init__(
        self, access: Access, settings: Cluster, builder: PushingEngine, progress: Progress
    ) -> None:
        self._settings, self._builder, self._progress = settings, builder, progress
        self._api = Api(access, settings.api_timeout, settings.jobs + SPARE_CONNECTIONS)
        self._jobs = Jobs(self._api, settings, progress)
        self.at_once = settings.jobs

    def hosts(self) -> Sequence[Host]:
        # With none, each cell says why, and results.json with it.
        return (
            [Host()]
            if isinstance(self._pools, InfrastructureError)
            else list(map(_host, self._pools))
        )

    def admit(self, cell: Cell) -> None:
        if isinstance(self._pools, InfrastructureError):
            raise self._pools.with_traceback(None)
        self._builder.admit(cell)

    def stamp(self, cell: Cell, bases: Sequence[str]) -> object:
        """Not what only decides when a Job runs, such as its namespace or priority."""
        ours = self._settings
        pod = ours.node_selector, ours.runtime_class, ours.resource, ours.resources, ours.user
        return self._api.server, pod, self._builder.stamp(cell, bases)

    def copies(self) -> Copies | None:
        return self._builder.copies()

    def prepare(self, environment: Environment) -> Remote:
        assert not isinstance(self._pools, InfrastructureError), "a cell is admitted first"
        return Remote(self._builder.prepare(environment), self._pools, self._settings, self._jobs)

    def close(self) -> None:
        self._jobs.close()
        self._api.close()
        self._builder.close()

    @cached_property
    def _pools(self) -> Sequence[Pool] | InfrastructureError:
        wanted = ",".join(f"{key}={value}" for key, value in self._settings.node_selector.items())
        try:
            found = whole_list(self._api.ask, "Listing the nodes", "/api/v1/nodes", wanted)
        except InfrastructureError as error:
            return error
        machine = ARCHITECTURES.get(platform.machine(), platform.machine())
        survey = nodes.survey(found["items"], self._settings, machine)
        for pool in survey.pools:
            where = pool.outage or nodes.listing(pool.nodes)
            self._progress.say(f"  {pool.gpu}, driver {pool.driver}: {where}")
        omissions = [f"{nodes.listing(names)}: {why}" for why, names in survey.left_out.items()]
        for omission in omissions:
            self._progress.warn(f"left out {omission}")
        return survey.pools or _no_pool(len(found["items"]), wanted, omissions)


def _no_pool(count: int, selector: str, omissions: Sequence[str]) -> InfrastructureError:
    if omissions:
        reason = f"No GPU node can be used. {'; '.join(omissions)}."
        return InfrastructureError(
            Cause.GPU_NOT_VISIBLE, reason, "Fix the nodes, or the `kubernetes:` settings."
        )
    if selector and not count:
        return InfrastructureError(
            Cause.GPU_NOT_VISIBLE, f"No node matches {selector}.", "Check `node_selector`."
        )
    return InfrastructureError(
        Cause.GPU_NOT_VISIBLE,
        f"No node{f' that matches {selector}' * bool(selector)} has an NVIDIA GPU.",
        "Check the context. GPU nodes need NVIDIA's device plugin and GPU Feature Discovery.",
    )


def _host(pool: Pool) -> Host:
    # The device plugin shows a pod one GPU, which is therefore its first.
    gpu = Gpu(pool.gpu, pool.capability, uuid="0", index=0)
    newest = toolkits.of_driver(pool.driver)
    cuda = pool.cuda or (newest.version if newest else None)
    return Host((gpu,), pool.driver, cuda, selector=pool.selector)
