"""The products and convolutions that every cell computes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cuda_matrix.catalog import datafiles
from cuda_matrix.model.cell import Shape


@dataclass(frozen=True)
class Convolution:
    """3×3 filters over square images."""

    batch: int
    inputs: int
    outputs: int
    size: int
    dtype: str

    def __str__(self) -> str:
        return f"{self.dtype} {self.batch}x{self.inputs}x{self.size}x{self.size} to {self.outputs}"


def products(extra: Sequence[Shape]) -> list[Shape]:
    """Ours and then the user's, each in both orders of m and n."""
    return _both_ways([*_shapes(datafiles.read("probes")["products"]), *extra])


def tuned(extra: Sequence[Shape]) -> list[Shape]:
    """Those for which a framework may try kernels against each other, as it does for its users."""
    return [*_shapes([datafiles.read("probes")["tuned"]]), *_both_ways(extra)]


def _both_ways(shapes: Sequence[Shape]) -> list[Shape]:
    return list(dict.fromkeys(s for one in shapes for s in (one, replace(one, m=one.n, n=one.m))))


def convolutions() -> list[Convolution]:
    entries = datafiles.read("probes")["convolutions"]
    return [Convolution(**_numbers(entry), dtype=entry["dtype"]) for entry in entries]


def product(purpose: str) -> Shape:
    """The one for `control` or for `across`."""
    return _shapes([datafiles.read("probes")[purpose]])[0]


def _shapes(entries: Iterable[dict[str, Any]]) -> list[Shape]:
    return [Shape(**_numbers(entry), dtype=dtype) for entry in entries for dtype in entry["dtypes"]]


def _numbers(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: int(value) for key, value in entry.items() if not key.startswith("dtype")}
