"""The `features:` key, and the names that it and `--skip` take."""

from packaging.utils import canonicalize_name

from cuda_matrix.catalog import features as catalog
from cuda_matrix.catalog import packages
from cuda_matrix.config import values
from cuda_matrix.config.document import Node
from cuda_matrix.config.readers import Section, reads
from cuda_matrix.model.cell import Features
from cuda_matrix.support.text import did_you_mean

NAMES = [*catalog.known(), *packages.known()]


def feature_name(text: str) -> str:
    """Raises ValueError. A package that has no probe is marked, so that a typo is never one."""
    given = canonicalize_name(text.removeprefix("package:").strip())
    name = next((p.name for p in packages.known().values() if given in p.installed_as), given)
    if name in NAMES or (name and text.startswith("package:")):
        return name
    raise ValueError(
        f"there is no feature '{text}'. {did_you_mean(text, NAMES)} "
        "For a package that has no probe of its own, write package:NAME."
    )


@reads({"anyOf": [{"enum": NAMES}, {"type": "string", "pattern": "^package:"}]})
def _feature(node: Node, key: str) -> str:
    try:
        return feature_name(node.text(key))
    except ValueError as error:
        raise node.error(str(error)) from None


FEATURES = Section(
    "features",
    {
        "require": values.several(_feature).about("The cell fails if it lacks one"),
        "skip": values.several(_feature).about("Not probed"),
    },
)


@reads(FEATURES.schema)
def features(node: Node, _: str) -> Features:
    found = Features(**{key: tuple(sorted(set(v))) for key, v in FEATURES.read(node).items()})
    if both := sorted({*found.require} & {*found.skip}):
        raise node.error(f"{both[0]} is both required and skipped. Take it out of one list.")
    return found
