"""Whether a binary has code that a GPU can run.

Its list of targets does not say, since that is a union over its kernels: one kernel for a new GPU
puts that GPU on the list. So the answer comes from its general kernels, those that are built for
the most generations. The rest are tuned for some GPUs, and chosen only on those.
"""

from collections import Counter
from dataclasses import dataclass

from cuda_matrix.analysis import compatibility
from cuda_matrix.analysis.compatibility import Facts
from cuda_matrix.catalog import libraries
from cuda_matrix.model.enums import Cause, Prediction
from cuda_matrix.support import versions
from cuda_matrix.system.binaries.model import Binary, Target, Unit, names

# Under this share of the portable fat binaries, those built for more generations are exceptions.
RARE = 0.02
# The shares of the general kernels that must be native, and that must run at all. NVIDIA's
# libraries have several kernels for a job and take one that loads; others have one for each.
ENOUGH_WITH_ALTERNATIVES = (0.5, 0.1)
ENOUGH = (0.9, 0.9)


@dataclass(frozen=True)
class Fit:
    prediction: Prediction
    # What it has, to follow its name.
    detail: str
    cause: Cause = Cause.NONE


def of(binary: Binary, capability: str, newest_ptx: str | None = None) -> Fit | None:
    """None if it holds no GPU code. `newest_ptx` is the newest that the driver can compile."""
    general = _general(binary.units)
    if not general:
        return None
    gpu = architecture(capability)
    serving = {unit: [target for target in unit if serves(target, gpu)] for unit in general}
    limit = versions.parts(newest_ptx or "999")

    def share(isa: tuple[int, ...]) -> float:
        """Of the kernels that run with PTX up to this version; () is no PTX at all."""
        running = (n for unit, n in general.items() if any(t.isa <= isa for t in serving[unit]))
        # Code that was linked on the device is one native fat binary, with its PTX in others.
        linked = any(_is_only_ptx(u, gpu, isa) for u in binary.units.keys() - general.keys())
        return min((sum(running) + linked) / general.total(), 1)

    is_nvidia_s = libraries.family_of_file(binary.soname or "") is not None
    native, running = ENOUGH_WITH_ALTERNATIVES if is_nvidia_s else ENOUGH
    if all(len(_generations(unit)) == 1 for unit in general):
        # With a file for each generation, every GPU has only its own share.
        native = running = RARE
    usable = [target for targets in serving.values() for target in targets]
    if share(()) >= native:
        best = max((t for t in usable if not t.isa), key=lambda t: (t.architecture, not t.suffix))
        return Fit(Prediction.NATIVE, f"has native code ({best})")
    ptx = max((t for t in binary.targets if t.isa and serves(t, gpu)), default=None)
    built = sorted({t for unit in general for t in unit if not t.isa})
    lack = f"has no native code for sm_{gpu}" + (f" (only {_span(built)})" if built else "")
    if any(not target.isa for target in usable):
        lack = f"has native code for sm_{gpu} in only {share(()):.0%} of its kernels"
    if ptx and share(limit) >= running:
        part = "" if share(limit) >= ENOUGH[1] else f" for {share(limit):.0%} of its kernels"
        return Fit(Prediction.JIT, f"{lack}, but PTX ({ptx}){part}")
    if ptx and share((999,)) >= running:
        isa = ".".join(map(str, ptx.isa))
        detail = f"{lack}, and its PTX is version {isa}, newer than the driver's {newest_ptx}"
        return Fit(Prediction.CANNOT_RUN, detail, Cause.DRIVER_TOO_OLD)
    capabilities = [target.architecture / 10 for unit in general for target in unit]
    conflict = compatibility.build_for_gpu(Facts(capability=capability, built_for=capabilities))
    rest = "most of its kernels have no PTX" if ptx else "no PTX that serves it"
    # A GPU in a gap between the targets is too new for those below it.
    cause = conflict.cause if conflict else Cause.GPU_TOO_NEW
    return Fit(Prediction.CANNOT_RUN, f"{lack}, and {rest}", cause)


def architecture(capability: str) -> int:
    major, minor = versions.parts(capability)[:2]
    return major * 10 + minor


def serves(target: Target, gpu: int) -> bool:
    if target.suffix == "a":
        return gpu == target.architecture
    same_generation = gpu // 10 == target.architecture // 10
    plain_ptx = bool(target.isa) and not target.suffix
    return gpu >= target.architecture and (same_generation or plain_ptx)


def _general(units: Counter[Unit]) -> Counter[Unit]:
    widths: Counter[int] = Counter()
    for unit, count in units.items():
        widths[len(_generations(unit))] += count
    portable = widths.total() - widths[1]
    widest = max((width for width, n in widths.items() if n >= RARE * portable), default=0)
    return Counter({unit: n for unit, n in units.items() if len(_generations(unit)) >= widest})


def _is_only_ptx(unit: Unit, gpu: int, newest: tuple[int, ...]) -> bool:
    return all(() < target.isa <= newest and serves(target, gpu) for target in unit)


def _generations(unit: Unit) -> set[int]:
    return {target.architecture // 10 for target in unit}


def _span(targets: list[Target]) -> str:
    listed = names(targets)
    return f"{listed[0]} to {listed[-1]}" if len(listed) > 2 else " and ".join(listed)
