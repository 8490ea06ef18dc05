"""GPU models, found by their names as people type them and as logs print them."""

import re
from difflib import get_close_matches
from functools import cache

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.datafiles import Entry
from cuda_matrix.support.errors import UsageError

Words = tuple[str, ...]

BRANDS = ("nvidia", "geforce", "tesla", "quadro", "jetson", "grid")
SERIES = ("rtx", "gtx", "gt")
_CAPABILITY = re.compile(r"(?:sm|compute|cc)[ _-]?(\d{1,2})\.?(\d)[af]?|(\d{1,2})\.(\d)")
# In running text a name begins with a brand or a series, or is a code in capitals, such as H100.
_BRANDED = rf"(?i:{'|'.join(BRANDS)}|(?:rtx|gtx)(?=[ _-]?(?:a?\d|pro|titan))|titan[ _-](?:x|v|rtx))"
_CODE = r"(?<![0-9A-F]{4}-)(?:G?[ABHV]\d00S?|GB10|A\d000|P100|K80|A10G|L40S?)(?![A-Za-z0-9])"
_START = re.compile(rf"(?<![A-Za-z0-9])(?:{_BRANDED}|{_CODE})")
_INSTANCES = {"aws": r"(ml\.)?{}(\.[\w-]+)?", "google": r"{}(-[\w-]+)?", "azure": "(standard_)?{}"}
_NAME_END = re.compile(r"[^A-Za-z0-9 _-]")


class GpuModel(Entry, frozen=True):
    name: str
    capability: str
    architecture: str = "unknown"
    # The last driver branch that supports it, once NVIDIA has named one.
    last_driver: str | None = None
    tegra: bool = False


@cache
def known() -> tuple[GpuModel, ...]:
    """Oldest first."""
    return tuple(
        of_capability(capability, name)
        for capability, entry in datafiles.read("gpus").items()
        for name in entry["models"]
    )


def of_capability(capability: str, name: str | None = None) -> GpuModel:
    """Any GPU of this capability, which may be newer than the table."""
    entry = {k: v for k, v in datafiles.read("gpus").get(capability, {}).items() if k != "models"}
    entry |= {"name": name or f"sm_{capability.replace('.', '')}", "capability": capability}
    return datafiles.decode(entry, GpuModel)


def find(name: str) -> GpuModel:
    """The GPU that `name` stands for: `RTX 5090`, `5090`, `g5.xlarge`, `sm_120` or `12.0`."""
    name = _of_instance(name.strip().lower()) or name
    if match := _CAPABILITY.fullmatch(name.strip().lower()):
        major, minor = (int(group) for group in match.groups() if group)
        if major >= 2:
            return of_capability(f"{major}.{minor}")
    words = _words(name)
    if model := _leading(words) or mentioned(name):
        return model
    spellings = {"".join(words): model for words, model in _by_words().items()}
    close = get_close_matches("".join(_unbranded(words)), spellings, n=1)
    hint = f"Did you mean '{spellings[close[0]].name}'? " if close else ""
    raise UsageError(
        f"'{name}' is not a GPU that is known here. {hint}"
        "Any GPU can be given by its compute capability, as in sm_120 or 12.0."
    )


def _of_instance(name: str) -> str | None:
    for cloud, shape in _INSTANCES.items():
        for kind, gpu in datafiles.read("instances")[cloud].items():
            if re.fullmatch(shape.format(f"({kind})"), name):
                return str(gpu)
    named = re.fullmatch(r"(standard_)?n[a-z]+\d+[a-z]*_(ndr_|xl_)?(?P<gpu>\w+?)(bse)?_v\d", name)
    return named["gpu"].replace("rtxpro", "rtx pro") if named else None


def mentioned(text: str) -> GpuModel | None:
    """The first GPU that `text` names. `T4` or `5090` could be anything, so it needs its brand."""
    for start in _START.finditer(text):
        words = _words(_NAME_END.split(text[start.start() : start.start() + 48])[0])
        # `grid 4000` is no card, though `GeForce 1080` is.
        if words[0] in BRANDS and words[0] != "geforce" and "".join(words[1:2]).isdigit():
            continue
        if model := _leading(words):
            return model
    return None


def _leading(words: Words) -> GpuModel | None:
    """The model with the longest name that `words` begin with."""
    words = _unbranded(words)
    names = _by_words()
    return next((names[words[:n]] for n in range(len(words), 0, -1) if words[:n] in names), None)


@cache
def _by_words() -> dict[Words, GpuModel]:
    names = {_unbranded(_words(model.name)): model for model in known()}
    # People drop the series: 5090, A6000. But a TITAN X is not a GTX TITAN X.
    short = {words[1:]: model for words, model in names.items() if words[0] in SERIES}
    short.pop(("titan",))
    return short | names


def _words(name: str) -> Words:
    return tuple(re.findall(r"[a-z]+|\d+", name.lower()))


def _unbranded(words: Words) -> Words:
    while words and words[0] in BRANDS:
        words = words[1:]
    return words
