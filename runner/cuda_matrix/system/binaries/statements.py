"""What a distribution's own files say that it was built with."""

import re
from collections.abc import Iterable
from pathlib import Path

# By the pattern of a file's path, the patterns of its statements. The first statement stands.
PLACES = {
    r"[^/]+/version\.py": (
        r"(?m)^(?P<of>cuda)\b[^=\n]*= *['\"](?P<version>\d+\.\d+)",
        r"(?m)^__version__ = .*\+(?P<of>cu)(?P<version>\d+)",
    ),
    r"xformers/cpp_lib\.json": (
        r'"(?P<of>torch)": "(?P<version>[\d.]+\d)',
        r'"torch": "[^"]*\+(?P<of>cu)(?P<version>\d+)',
    ),
    # TensorFlow puts these numbers into the names that it opens.
    r"tensorflow.*/cuda_config\.h": (r'TF_(?P<of>CU\w+)_VERSION "(?P<version>\d[\d.]*)"',),
}


def built_with(root: Path, paths: Iterable[Path]) -> dict[str, str]:
    found: dict[str, str] = {}
    for path in paths:
        inside = str(path).removeprefix(f"{root}/")
        for patterns in (p for place, p in PLACES.items() if re.fullmatch(place, inside)):
            text = path.read_text(encoding="utf-8", errors="replace")
            for match in (match for pattern in patterns for match in re.finditer(pattern, text)):
                name, version = match["of"].lower(), match["version"]
                if name == "cu":
                    name, version = "cuda", f"{version[:-1]}.{version[-1]}"
                found.setdefault(name, version)
    return found


def tagged(name: str) -> dict[str, str]:
    """The torch in the tag of a build, as in `+cu12torch2.4cxx11abiFALSE` or `+pt24cu121`."""
    match = re.search(r"\+\w*?(?:torch|pt)(\d)\.?(\d+)", name)
    return {"torch": ".".join(match.groups())} if match else {}
