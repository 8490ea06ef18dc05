"""Where the probes and the templates are: inside an installed wheel, else in the checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
_ROOT = PACKAGE / "_assets" if (PACKAGE / "_assets").is_dir() else PACKAGE.parents[1]

PROBES = _ROOT / "probes"
IMAGES = _ROOT / "images"
PAGES = _ROOT / "reports/templates"
