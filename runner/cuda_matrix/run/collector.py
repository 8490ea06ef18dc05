"""Runs a ladder in a sandbox and collects what comes back."""

import json
from dataclasses import replace
from typing import Any

from cuda_matrix.model.engine import Launch, Sandbox
from cuda_matrix.model.errors import tool_error
from cuda_matrix.model.host import Placement
from cuda_matrix.model.observations import ENV, PREFIX, Loaded, Machine, Observations, Probe
from cuda_matrix.run.plan import ProbePlan
from cuda_matrix.run.record import ProbeLog
from cuda_matrix.support.progress import Progress, Task


def observe(
    name: str,
    ladder: ProbePlan,
    sandbox: Sandbox,
    log: ProbeLog,
    progress: Progress,
    key: str | None = None,
) -> Observations:
    """Raises if the supervisor itself does not finish; `log` then keeps what came."""
    plan, host, gpu = ladder.plan(), ladder.target.host, ladder.gpu
    argument = json.dumps(plan, separators=(",", ":"))
    launch = Launch(
        command=[ladder.native_python, sandbox.site.probes, "ladder", argument],
        gpus=ladder.target.gpus,
        with_project=bool(ladder.checks),
        host=host,
        key=key,
    )
    certain = [p for p in plan["processes"] if not p.get("only_after_failure")]
    total = sum(len(process["steps"]) for process in certain)
    title = f"{'Checking' if ladder.checks else 'Probing'} {name} {_where(ladder.target)}"
    with progress.task(title, total, "probes") as task, sandbox.run(launch) as lines:
        session = _Collector(_placeholders(ladder), log, task, progress, ladder.config.jit_timeout)
        for line in lines:
            session.take(line)
    if not session.done:
        last = "".join(log.whole[-3:]).strip()[-300:] or "they printed nothing"
        advice = "Read the cell's log. If it was killed, check the machine's memory."
        raise tool_error("engine", "The probes stopped before their end", last, advice)
    loaded = tuple(dict.fromkeys(session.loaded))
    model, capability = (gpu.name, gpu.capability) if gpu else (None, None)
    machine = Machine(model, capability, host.driver, host.fault)
    seen = Observations(machine, tuple(session.probes), loaded, session.native_code)
    # What the host was said to have may be out of date, as a node's labels can be.
    return replace(seen, machine=replace(machine, driver=seen.fact("driver") or host.driver))


def _where(target: Placement) -> str:
    if target.gpu and target.host.selector:
        return f"on {target.gpu.name}, driver {target.host.driver}"
    return f"on GPU {target.gpu.index}" if target.gpu else "without a GPU"


def _placeholders(ladder: ProbePlan) -> list[tuple[str, str]]:
    site, files = ladder.site, ladder.environment.host_files
    names = {
        site.project: "<project>",
        site.probes: "<probes>",
        site.prefix: PREFIX,
    }
    if files:
        names[str(files.root)] = ENV
    general = ("/", "/usr", "/usr/local")
    pairs = [(f"{path}/", f"{name}/") for path, name in names.items() if path not in general]
    return sorted(pairs, key=lambda pair: -len(pair[0]))


class _Collector:
    def __init__(
        self,
        placeholders: list[tuple[str, str]],
        log: ProbeLog,
        task: Task,
        progress: Progress,
        jit_timeout: float,
    ) -> None:
        self._placeholders, self._log = placeholders, log
        self._task, self._progress, self._jit_timeout = task, progress, jit_timeout
        self._current = ""
        self._announced = False
        self.probes: list[Probe] = []
        self.loaded: list[Loaded] = []
        self.native_code: bool | None = None
        self.done = False

    def take(self, line: str) -> None:
        event = _event(line)
        match event.pop("event"):
            case "begin":
                self._current = event["name"]
                self._task.status(self._current)
            case "log":
                self._write(event["text"])
            case "compiling":
                self._task.status(f"{self._current}: compiling PTX")
                self._announce()
            case "loaded":
                for library in event["libraries"]:
                    path, library["path"] = library["path"], self._neutral(library["path"])
                    self._log.mapped += [] if library["path"].startswith(PREFIX) else [path]
                    self.loaded.append(Loaded(process=event["process"], **library))
            case "evidence":
                self.native_code = event["native_code"]
                self._task.advance()
            case "probe":
                for key in event.keys() & {"detail", "output"}:
                    event[key] = self._neutral(event[key])
                self.probes.append(probe := Probe(**event))
                self._log.whole.append(f"[{probe.outcome}] {probe.name}: {probe.detail}\n")
                self._task.advance()
            case "done":
                self.done = True

    def _write(self, text: str) -> None:
        self._log.whole.append(text := self._neutral(text))
        self._log.by_probe.setdefault(self._current, []).append(text)

    def _announce(self) -> None:
        if not self._announced:
            self._announced = True
            self._progress.say(
                "  The driver is compiling PTX for this GPU. That can take minutes (the limit is "
                f"{self._jit_timeout:g} s); the result is kept for the next run."
            )

    def _neutral(self, text: str) -> str:
        for path, name in self._placeholders:
            text = text.replace(path, name)
        return text


def _event(line: str) -> dict[str, Any]:
    """Any other line is what the interpreter or the engine printed."""
    try:
        event = json.loads(line)
    except ValueError:
        event = None
    if isinstance(event, dict) and "event" in event:
        return event
    return {"event": "log", "text": line + "\n"}
