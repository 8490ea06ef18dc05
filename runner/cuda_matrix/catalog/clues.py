"""Where a log tells of its stack. `data/clues.yaml` explains the facts."""

from functools import cache

from cuda_matrix.catalog import datafiles
from cuda_matrix.catalog.phrases import Phrase


@cache
def known() -> dict[str, tuple[Phrase, ...]]:
    """For each fact its phrases, the most trustworthy first."""
    return {
        fact: tuple(map(Phrase, text.splitlines()))
        for fact, text in datafiles.read("clues").items()
    }
