"""The real command line, pointed at the test cluster."""

import contextlib
import json
import shutil

from tests.support.command import Outcome, Project

# Named, so that no test asks a public registry for the default one.
BASE = "cuda-matrix-test/base:1"
RUN = ("run", "--engine", "kubernetes")
SETTINGS = {"runtime_class": "nvidia", "resources": {}, "pending_timeout": 90, "run_timeout": 240}


class ClusterProject(Project):
    def __init__(self, folder, cache, cluster, builder, address, doubles):
        super().__init__(folder, cache)
        self.registry, self._doubles = f"{address}/team/matrix", doubles
        self.probe_up_to(300)
        self.variables |= {
            "KUBECONFIG": str(cluster.kubeconfig(folder.parent / "kubeconfig")),
            "DOCKER_HOST": builder.host,
            **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
        }
        # The downloads are shared between tests, and what was observed is not.
        shutil.rmtree(cache / "observations", ignore_errors=True)

    def configure(self, faults=("none",), more=None, **settings):
        """A cell for each fault of the double, named for it."""
        cells = [
            {"name": fault, "cuda": {"path": str(self._doubles(fault) / "cuda")}, "python": "3.12"}
            for fault in faults
        ]
        content = {
            "matrix": {"include": cells},
            "base": BASE,
            "registry": self.registry,
            "kubernetes": SETTINGS | settings,
        }
        self.write(json.dumps(content | (more or {}), indent=1))

    def run(self, *arguments, **variables):
        return self(*RUN, *arguments, **variables)

    @contextlib.contextmanager
    def running(self, *arguments):
        """A run in the background. `finish` waits for it."""
        with self.start(*RUN, *arguments) as process:
            try:
                yield process
            finally:
                process.kill()

    def finish(self, process):
        out, err = process.communicate(timeout=300)
        print(out, err)
        assert "Traceback" not in err
        return Outcome(process.returncode, out, err, self.folder)
