"""What Triton needs of the machine, to build the launcher of each kernel."""

import importlib.util
import os
import shutil
import sysconfig

from matrix_probes.bench import Bench
from matrix_probes.protocol import Missing, Skipped


def require_triton(bench: Bench) -> None:
    if float(bench.settings["capability"]) < 7:
        raise Skipped("Triton needs compute capability 7.0")
    if importlib.util.find_spec("triton") is None:
        raise Missing("Triton is not installed")
    # Where Triton looks.
    named = os.environ.get("CC")
    if not any(map(shutil.which, [named] if named else ["gcc", "clang"])):
        raise Missing(
            f"there is no C compiler{f' at CC={named}' if named else ' on PATH'}", "absent"
        )
    headers = sysconfig.get_paths("posix_prefix")["include"]
    if not os.path.exists(os.path.join(headers, "Python.h")):
        raise Missing("Python's headers are not installed (Python.h)", "absent")
