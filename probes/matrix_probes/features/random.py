"""Random numbers. Each framework has its own sequence, so theirs are held to their distribution."""

import math
from typing import Any, Dict, Iterator

import numpy as np

from matrix_probes.bench import Bench
from matrix_probes.frameworks import base
from matrix_probes.native import cublas, curand
from matrix_probes.operands import Array
from matrix_probes.protocol import Json, Wrong
from matrix_probes.reference import check_tensors
from matrix_probes.steps import Step

ORDER = 100
COUNT, SEED = 1 << 16, 1234
CUMULATIVE: Dict[str, Any] = {
    "uniform": lambda values: values,
    "normal": np.vectorize(lambda value: (1 + math.erf(value / math.sqrt(2))) / 2),
}
# A sound generator exceeds each about once in 10^9 seeds.
MOST_DISTANCE, MOST_CORRELATION = 3.3 / math.sqrt(COUNT), 6.1 / math.sqrt(COUNT)


def libraries(settings: Json) -> Iterator[Step]:
    yield cublas.in_sibling("curand.uniform", in_curand)


def defaults(settings: Json) -> Iterator[Step]:
    for distribution in CUMULATIVE:
        yield base.at_defaults(settings, f"random {distribution}", draw, distribution=distribution)


def in_curand(bench: Bench) -> str:
    got = curand.uniform(bench, COUNT, SEED)
    expected = {"the sequence": curand.uniform_on_cpu(bench, COUNT, SEED)}
    return check_tensors([got], expected, "float32", bench.facts)


def draw(bench: Bench, distribution: str) -> str:
    sample = base.method(bench, "random")
    first, again, other = (sample(distribution, COUNT, seed) for seed in (SEED, SEED, SEED + 1))
    checked = check_distribution(first, distribution, bench.facts)
    if not np.array_equal(first, again) or np.array_equal(first, other):
        raise Wrong("the numbers do not follow from the seed")
    return checked


def check_distribution(values: Array, distribution: str, facts: Json) -> str:
    """By the Kolmogorov-Smirnov distance, and the correlation of each number with the next."""
    shares = CUMULATIVE[distribution](values.astype("float64"))
    distance = float(np.abs(np.sort(shares) - (np.arange(COUNT) + 0.5) / COUNT).max())
    facts["tolerance"] = MOST_DISTANCE
    if not (distance <= MOST_DISTANCE and 0 <= shares.min() <= shares.max() <= 1):
        raise Wrong(f"the numbers are not {distribution}: their distance from it is {distance:.2g}")
    correlation = np.corrcoef(shares[:-1], shares[1:])[0, 1]
    if abs(correlation) > MOST_CORRELATION:
        raise Wrong(f"each number has a correlation of {correlation:.2g} with the next")
    facts["error"] = distance
    return f"distance {distance:.1e} from the distribution, allowed {MOST_DISTANCE:.1e}"
