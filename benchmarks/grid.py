"""Twelve cells from cold caches: a loop of `docker build`, tox with tox-uv, and this tool.

    python -m benchmarks.grid [CONTENDER...]      # as root, from the repository; 20 GB of disk

All get the same pins and run the same probes. The first two are also given their Python, which
this tool has to fetch. Each has a Docker daemon and caches of its own, deleted after its turn.
"""

import collections
import contextlib
import io
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from cuda_matrix.config.load import load
from cuda_matrix.engines.build import host_files
from cuda_matrix.engines.build.archive import Archive, tree
from cuda_matrix.engines.local import LocalSandbox
from cuda_matrix.model.engine import PreparedCell, Site
from cuda_matrix.model.environment import CONTAINER_PREFIX, Environment, Label
from cuda_matrix.model.host import Host, Placement
from cuda_matrix.resolve import lockfile
from cuda_matrix.resolve.conda import Conda
from cuda_matrix.run.plan import ProbePlan
from cuda_matrix.support import assets
from cuda_matrix.support.cache import Cache
from tests.support.own_daemon import own_daemon

ROOT = Path(__file__).resolve().parents[1]
CUDA = ["12.2", "12.4", "12.6"]
CUPY = ["13.3.0", "13.4.1", "13.5.1", "13.6.0"]
# The two that are close take turns, since a shared machine's speed drifts.
CONTENDERS = ("docker_loop", "images", "tox_serial", *("tox", "link") * 5)
ONE_MORE = "13.2.0"
SITE = "lib/python3.12/site-packages"
LIBRARIES = tuple(f"{SITE}/nvidia/{name}/lib" for name in ("cuda_runtime", "cublas", "cuda_nvrtc"))
CERTIFICATES = os.environ.get("SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt")
DOCKERFILE = """FROM python
RUN pip install --no-cache-dir {pins}
ENV LD_LIBRARY_PATH={libraries}
"""


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def timed(work):
    os.sync()
    started = time.monotonic()
    work()
    return time.monotonic() - started


def used(*folders):
    return int(call("du", "-scxB1", *folders).stdout.splitlines()[-1].split()[0])


def assert_probed(output):
    events = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    ends = {event["name"]: event["outcome"] for event in events if event["event"] == "probe"}
    assert ends["cublas.load"] == ends["cupy.import"] == "ok", ends


class Bench:
    def __init__(self, folder):
        self.folder, self.more = folder, []
        self.tools, self.python = folder / "tools/bin", folder / "python"
        uv = (sys.executable, "-m", "uv", "--no-cache")
        call(*uv, "venv", "--python", sys.executable, self.tools.parent)
        install = (*uv, "pip", "install", "--compile-bytecode", "--python", self.tools / "python")
        call(*install, ROOT, "tox", "tox-uv-bare")
        self.write(CUPY)
        seconds = timed(lambda: self.matrix("lock", cache=folder / "locking"))
        self.more.append(["`matrix lock`, cold, not counted above", f"{seconds:.1f} s"])
        entries = lockfile.read(folder / "matrix.lock").entries
        self.locks = {name: entry.answer for name, entry in entries.items()}
        conda, packages = Conda(Cache(folder / "locking"), ["conda-forge"]), self.any_lock.conda
        conda.install(packages, self.python, CONTAINER_PREFIX, lambda _: None)
        call(
            self.python / "bin/python",
            "-m",
            "compileall",
            "-qq",
            "-x",
            "/test",
            self.python / "lib/python3.12",
        )

    @property
    def any_lock(self):
        return next(iter(self.locks.values()))

    def write(self, cupy):
        grid = {"cuda": CUDA, "framework": [f"cupy=={v}" for v in cupy], "python": "3.12"}
        (self.folder / "matrix.yaml").write_text(json.dumps({"matrix": grid, "gpu": "optional"}))

    def matrix(self, *arguments, cache=None, **variables):
        variables |= {"MATRIX_CACHE_DIR": str(cache), "CUDA_VISIBLE_DEVICES": ""}
        return call(self.tools / "matrix", *arguments, cwd=self.folder, env=os.environ | variables)

    def plan(self, prefix):
        label = Label("cupy", owned=("cudart", "cublas"))
        environment = Environment(label, "", library_folders=LIBRARIES, cuda_major=12)
        config, site = load(self.folder / "matrix.yaml"), Site(str(prefix), "", "", "", "")
        prepared = PreparedCell(
            config.cells[0], environment, LocalSandbox(environment, site, None, ())
        )
        return json.dumps(ProbePlan(config, prepared, Placement(Host(), None)).to_json())

    def docker_loop(self, daemon, scratch):
        client = daemon.client
        files = [*host_files.base().members, *tree(self.python, CONTAINER_PREFIX)]
        files += [*tree(assets.PROBES, "/probes"), *tree(Path(CERTIFICATES).resolve(), "/ca.crt")]
        changes = [f"ENV PATH={CONTAINER_PREFIX}/bin:/usr/bin:/bin PIP_CERT=/ca.crt"]
        client.api.import_image_from_data(Archive(files).stream(), "bare", changes=changes)

        def build(text, tag):
            client.images.build(
                fileobj=io.BytesIO(text.encode()), tag=tag, rm=True, network_mode="host"
            )

        build("FROM bare\nRUN python -m ensurepip --default-pip", "python")
        before, plan = used(daemon.folder / "data"), self.plan(CONTAINER_PREFIX)
        libraries = ":".join(f"{CONTAINER_PREFIX}/{folder}" for folder in LIBRARIES)

        def loop():
            for name, lock in self.locks.items():
                build(DOCKERFILE.format(pins=" ".join(pins(lock)), libraries=libraries), name)
                command = ["python", "/probes", "run", plan]
                output = client.containers.run(name, command, remove=True, network_mode="none")
                assert_probed(output.decode())

        return timed(loop), 0, used(daemon.folder / "data") - before

    def tox_serial(self, daemon, scratch):
        return self.tox(daemon, scratch, at_once=1)

    def tox(self, daemon, scratch, at_once="auto"):
        names = {f"cell{index}": lock for index, lock in enumerate(self.locks.values())}
        lines = [f"env_list = {json.dumps(list(names))}", "no_package = true"]
        for name, lock in names.items():
            prefix = scratch / ".tox" / name
            (scratch / f"{name}.json").write_text(self.plan(prefix))
            script = f'python {assets.PROBES} run "$(cat {name}.json)" > {name}.out'
            lines += [
                f"[env.{name}]",
                f"base_python = ['{self.python}/bin/python']",
                f"deps = {json.dumps(pins(lock))}",
                f"set_env.LD_LIBRARY_PATH = '{':'.join(str(prefix / f) for f in LIBRARIES)}'",
                "allowlist_externals = ['sh']",
                f"commands = [['sh', '-c', {json.dumps(script)}]]",
            ]
        (scratch / "tox.toml").write_text("\n".join(lines))
        variables = {
            "UV_CACHE_DIR": str(scratch / "uv"),
            "PATH": f"{self.tools}:{os.environ['PATH']}",
        }
        command = (
            self.tools / "tox",
            "run-parallel",
            f"--parallel={at_once}",
            "--parallel-no-spinner",
        )
        seconds = timed(lambda: call(*command, cwd=scratch, env=os.environ | variables))
        for name in names:
            assert_probed((scratch / f"{name}.out").read_text())
        return seconds, used(scratch), 0

    def images(self, daemon, scratch, *options):
        def run():
            arguments = ("run", "--engine", "docker", "--json", *options)
            done = self.matrix(*arguments, cache=scratch, DOCKER_HOST=daemon.host)
            assert {cell["verdict"] for cell in json.loads(done.stdout)["cells"]} == {"untested"}
            return done

        figures = timed(run), used(scratch), used(daemon.folder / "data")
        if not options:
            seconds = statistics.median(timed(run) for _ in range(9))
            self.more.append(["nothing changed, median of 9", f"{seconds:.2f} s"])
            lock = (self.folder / "matrix.lock").read_bytes()
            self.write([*CUPY, ONE_MORE])
            fetched = [line.strip() for line in run().stderr.splitlines() if "Fetching" in line]
            self.more.append([f"CuPy {ONE_MORE} added", "; ".join(fetched)])
            self.write(CUPY)
            (self.folder / "matrix.lock").write_bytes(lock)
        return figures

    def link(self, daemon, scratch):
        return self.images(daemon, scratch, "--link")

    def commands(self):
        grid = {
            "framework": [f"torch==2.{n}" for n in range(10)],
            "cuda": [f"12.{n}" for n in range(10)],
            "cudnn": [f"9.{n}" for n in range(20)],
            "python": [f"3.{n}" for n in range(9, 14)],
        }
        (self.folder / "large.yaml").write_text(json.dumps({"matrix": grid}))
        assert self.matrix("plan", "-c", "large.yaml").stdout.endswith("10000 cells\n")
        for title, arguments in (
            ("`plan`, 10,000 cells", ("plan", "-c", "large.yaml")),
            ("`--help`", ("--help",)),
        ):
            rounds = [timed(lambda a=arguments: self.matrix(*a)) for _ in range(9)]
            self.more.append([f"{title}, median of 9", f"{statistics.median(rounds):.2f} s"])


def pins(lock):
    return [f"{wheel.name}=={wheel.version}" for wheel in lock.wheels]


@contextlib.contextmanager
def turn(folder):
    folder.mkdir()
    try:
        with own_daemon() as daemon:
            yield daemon, folder
    finally:
        shutil.rmtree(folder)


def main(*contenders):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    turns = collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name in contenders or CONTENDERS:
            with turn(bench.folder / "turn") as place:
                seconds, *sizes = getattr(bench, name)(*place)
            turns[name].append([seconds, *(size / 1e9 for size in (*sizes, sum(sizes)))])
            print(name, *turns[name][-1], file=sys.stderr)
        bench.commands()
    rows = [
        [name, len(figures), *map(statistics.median, zip(*figures, strict=True))]
        for name, figures in turns.items()
    ]
    titles = ["", "runs", "seconds", "GB in caches", "GB in images", "GB"]
    print(tabulate(rows, titles, floatfmt=".1f"))
    print(tabulate(bench.more))


if __name__ == "__main__":
    main(*sys.argv[1:])
