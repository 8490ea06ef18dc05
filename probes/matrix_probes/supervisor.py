"""Runs the probes inside a cell: hands steps to worker processes and outlives their crashes.

The supervisor never touches CUDA. It keeps the time limits, and starts a new worker after any
failure, because an error can leave a CUDA context unusable.
"""

import contextlib
import importlib
import os
import re
import select
import signal
import sys
import time
import traceback
from typing import Dict, Iterator, List, Optional

from matrix_probes.child import Child
from matrix_probes.limits import Limit
from matrix_probes.protocol import Json, send
from matrix_probes.transcript import Transcript

HEARTBEAT_SECONDS = 5
# A stack that hangs twice will hang on the rest too, at one time limit each.
MOST_TIMEOUTS = 2
# Each failure costs a new import of the framework, so one that can do nothing is soon left alone.
MOST_ALIKE = 4


class Supervisor:
    def __init__(self, plan: Json) -> None:
        self.plan = plan
        self.outcomes: Dict[str, str] = {}
        self.needs_jit = False
        self.ends_with_input = bool(os.environ.pop("MATRIX_ENDS_WITH_INPUT", None))
        self.child: Optional[Child] = None
        # Workers whose first step, such as an import, does no work on the GPU and began at once.
        self.early: Dict[int, Child] = {}
        self.is_ahead = False
        self.last_heartbeat = time.monotonic()

    def run(self) -> None:
        # An exit, unlike the default action, takes the worker with it.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        try:
            for index, process in enumerate(self.plan["processes"]):
                if process.get("early"):
                    self.early[index] = self.start_child(process)
            processes = self.with_steps()
            for index, process in enumerate(processes):
                if index in self.early:
                    self.early[index].order(process["steps"][0])
            for index, process in enumerate(processes):
                if not process.get("only_after_failure") or self.anything_failed():
                    self.child, self.is_ahead = self.early.pop(index, None), "early" in process
                    self.run_process(process)
                    self.stop_child()
        finally:
            self.stop_child()
            for child in self.early.values():
                child.kill()
        send(sys.stdout, "done")

    def with_steps(self) -> List[Json]:
        """Empty if NumPy, which every probe needs, cannot be imported: that is the observation."""
        processes = self.plan["processes"]
        try:
            # Or NumPy would start a thread for each core, in a process that computes nothing.
            with _variable("OPENBLAS_NUM_THREADS", "1"):
                importlib.import_module("numpy")
        except Exception as error:  # noqa: BLE001 - whatever the stack raises
            ending = {
                "outcome": "failed",
                "detail": f"{type(error).__name__}: {str(error).strip()}",
            }
            self.record(
                {"name": "numpy.import", "stage": "import"},
                dict(ending, output=traceback.format_exc()),
            )
            return []
        from matrix_probes import plan

        for process, steps in zip(processes, plan.steps(processes, self.plan["settings"])):
            process["steps"] = steps
        certain = [process for process in processes if not process.get("only_after_failure")]
        send(sys.stdout, "planned", steps=sum(len(process["steps"]) for process in certain))
        return list(processes)

    def anything_failed(self) -> bool:
        return any(outcome not in ("ok", "skipped") for outcome in self.outcomes.values())

    def run_process(self, process: Json) -> None:
        timeouts = 0
        endings: Dict[str, List[Json]] = {}
        for step in process["steps"]:
            unmet = [name for name in step["needs"] if self.outcomes.get(name) != "ok"]
            earlier = endings.setdefault(step["call"], [])
            if unmet:
                ending: Json = {
                    "outcome": "skipped",
                    "detail": f"needs {unmet[0]}",
                    "blocked_by": unmet[0],
                }
            elif timeouts >= MOST_TIMEOUTS:
                ending = {"outcome": "skipped", "detail": f"after {timeouts} time-outs"}
            elif step["stage"] == "framework" and _all_failed_alike(earlier):
                ending = {"outcome": "skipped", "detail": f"the first {MOST_ALIKE} failed alike"}
            else:
                ending = self.run_step(process, step)
                earlier.append(ending)
            timeouts += ending["outcome"] == "timeout"
            if ending["outcome"] not in ("ok", "skipped"):
                self.stop_child()
            self.record(step, ending)

    def record(self, step: Json, ending: Json) -> None:
        if step["stage"] == "evidence":
            native_code = ending.get("facts", {}).get("native_code")
            self.needs_jit = native_code is False
            send(sys.stdout, "evidence", native_code=native_code)
        else:
            self.outcomes[step["name"]] = ending["outcome"]
            send(sys.stdout, "probe", name=step["name"], rung=step["stage"], **ending)

    def run_step(self, process: Json, step: Json) -> Json:
        send(sys.stdout, "begin", name=step["name"])
        loads_code = step["loads_code"] or self.child is None or self.is_ahead
        limit = Limit(
            seconds=step["timeout"] or self.plan["timeout"],
            jit_seconds=self.plan["jit_timeout"],
            jit_cache=os.environ.get("CUDA_CACHE_PATH"),
            expect_jit=self.needs_jit and loads_code,
        )
        if self.child is None:
            self.child = self.start_child(process)
        if not self.is_ahead:
            self.child.order(step)
        self.is_ahead = False
        transcript = Transcript()
        ending = self.await_ending(self.child, process["name"], limit, transcript)
        output = transcript.close()
        if ending["outcome"] not in ("ok", "skipped"):
            ending["output"] = output
        ending["seconds"] = round(max(limit.elapsed(), ending.get("seconds", 0)), 3)
        ending["compiled"] = limit.compiled()
        return ending

    def start_child(self, process: Json) -> Child:
        return Child(process["python"], process["variables"], self.plan["settings"])

    def await_ending(self, child: Child, name: str, limit: Limit, transcript: Transcript) -> Json:
        announced = False
        while True:
            events, output = child.read(seconds=0.2)
            transcript.add(output)
            for event in events:
                if event.pop("event") == "end":
                    return event
                send(sys.stdout, "loaded", process=name, **event)
            if not events and child.is_gone():
                return child.exit_reason()
            if limit.is_compiling() and not announced:
                announced = True
                send(sys.stdout, "compiling")
            overrun = limit.overrun()
            if overrun:
                return overrun
            self.heartbeat()

    def heartbeat(self) -> None:
        # In a container, nothing else would say that the run which started us is gone.
        if self.ends_with_input and select.select([sys.stdin], [], [], 0)[0]:
            sys.exit(143)
        if time.monotonic() - self.last_heartbeat > HEARTBEAT_SECONDS:
            self.last_heartbeat = time.monotonic()
            send(sys.stdout, "alive")

    def stop_child(self) -> None:
        if self.child is not None:
            self.child.kill()
            self.child = None


def _all_failed_alike(endings: List[Json]) -> bool:
    stories = {re.sub(r"[\d.]+", "", ending["detail"].partition("\n")[0]) for ending in endings}
    failed = all(ending["outcome"] in ("failed", "crashed") for ending in endings)
    return len(endings) >= MOST_ALIKE and failed and len(stories) == 1


@contextlib.contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before = dict(os.environ)
    os.environ[name] = value
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
