import pytest

from cuda_matrix.config.selection import shard
from cuda_matrix.model.cell import Cell

CELLS = [
    Cell(f"{framework}-{cuda}", framework, {"cuda": cuda})
    for framework in ("cublas", "cupy", "torch", "jax")
    for cuda in ("11.8", "12.4", "12.8")
]


@pytest.mark.parametrize("size", range(13))
@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 7, 12, 30])
def test_every_cell_is_in_exactly_one_shard(size, count):
    shards = [shard(CELLS[:size], number + 1, count) for number in range(count)]
    assert sorted(cell.id for part in shards for cell in part) == sorted(c.id for c in CELLS[:size])
    assert sum(map(bool, shards)) == min(size, count)


def test_cells_that_share_a_cuda_stay_together_even_when_that_is_uneven():
    cells = CELLS[:-1]
    assert [{cell["cuda"] for cell in shard(cells, n, 3)} for n in (1, 2, 3)] == [
        *({"11.8"}, {"12.4"}, {"12.8"})
    ]
