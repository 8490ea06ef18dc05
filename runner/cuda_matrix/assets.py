"""Where the probes and the templates are: inside an installed wheel, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_assets" if (_PACKAGE / "_assets").is_dir() else _PACKAGE.parents[1]

PROBES = _ROOT / "probes"
IMAGES = _ROOT / "images"
PAGES = _ROOT / "reports/templates"
