"""Carries out the steps that the supervisor sends, one at a time, in one process."""

import contextlib
import faulthandler
import importlib
import json
import os
import resource
import sys
import time
import traceback

from matrix_probes.bench import Bench
from matrix_probes.protocol import Json, NotOk, send
from matrix_probes.usage import Usage

LONGEST_DETAIL = 4000


def work(events_descriptor: int) -> None:
    faulthandler.enable()
    # The core of a CUDA process runs to gigabytes, and crashes are expected here.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.set_inheritable(events_descriptor, False)
    events = os.fdopen(events_descriptor, "w")
    # While the supervisor plans. A failure comes again in the step that needs it.
    with contextlib.suppress(Exception):
        importlib.import_module("numpy")
    bench = Bench(json.loads(sys.stdin.readline()))
    usage = Usage() if bench.settings["track_files"] else None
    for line in iter(sys.stdin.readline, ""):
        step, started = json.loads(line), time.monotonic()
        os.environ.update(step["variables"])
        ending = attempt(bench, step)
        # After every step: cuDNN loads its parts late, and the next step may be a crash.
        libraries = bench.inventory.news()
        if libraries:
            send(events, "loaded", libraries=libraries)
        if usage:
            send(events, "used", files=usage.news(), complete=usage.is_complete)
        sys.stdout.flush()
        sys.stderr.flush()
        send(events, "end", seconds=time.monotonic() - started, **ending)


def attempt(bench: Bench, step: Json) -> Json:
    module, function = step["call"].split(":")
    bench.facts = {}
    ending: Json
    try:
        probe = getattr(importlib.import_module(module), function)
        detail, ending = probe(bench, **step["arguments"]), {"outcome": "ok"}
    except NotOk as error:
        detail = str(error)
        ending = {"outcome": error.outcome, "problem": error.problem, "issue": error.issue}
    except Exception as error:  # noqa: BLE001 - whatever the stack raises is the observation
        traceback.print_exc()
        detail, ending = f"{type(error).__name__}: {str(error).strip()}", {"outcome": "failed"}
    # At a space, since half of a secret could no longer be told.
    detail = detail if len(detail) <= LONGEST_DETAIL else detail[:LONGEST_DETAIL].rpartition(" ")[0]
    return dict(ending, detail=detail, facts=bench.facts)
