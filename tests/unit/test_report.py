from pathlib import Path

import pytest

from cuda_matrix.model.cell import Cell
from cuda_matrix.model.config import Config
from cuda_matrix.report import table
from cuda_matrix.report.exit_code import exit_code
from tests.support.results import result


@pytest.mark.parametrize(
    ("verdicts", "gpu_required", "code"),
    [
        (["pass", "unavailable"], True, 0),
        (["fail", "error"], True, 1),
        (["pass", "error"], True, 3),
        (["untested"], True, 3),
        (["untested"], False, 0),
        (["unavailable", "unavailable"], False, 3),
    ],
)
def test_exit_codes(verdicts, gpu_required, code):
    config = Config(Path(), (), gpu_required=gpu_required)
    assert exit_code([result(verdict) for verdict in verdicts], config) == code


def test_an_unavailable_include_is_incomplete_and_an_expected_failure_is_not_a_failure():
    config = Config(Path(), (Cell(id="b", included=True),))
    assert exit_code([result("pass"), result("unavailable", "b")], config) == 3
    assert exit_code([result("fail", expected="")], config) == 0


def test_frameworks_go_down_and_cuda_across_in_numeric_order():
    cells = [result("pass", "a"), result("fail", "b", "9.2"), result("error", "c", framework="jax")]
    lines = table.render(cells, width=100, colour=False).splitlines()
    rows = [[word.strip() for word in line.split("│")[1:-1]] for line in lines if "│" in line]
    assert rows == [
        ["", "CUDA 9.2", "CUDA 12.4"],
        ["torch 2.6", "fail", "pass"],
        ["jax 2.6", "", "error"],
    ]
    assert "b: fail (unknown). Why. What to do." in lines
    assert not any(line.startswith("a:") for line in lines)


def test_cells_that_would_share_a_place_both_show():
    text = table.render([result("pass", "plain"), result("fail", "with-scipy")], 100, False)
    assert "│ plain " in text
    assert "│ with-scipy " in text


def test_a_wide_grid_is_split_to_fit():
    text = table.render([result("pass", str(n), f"12.{n}") for n in range(10)], 60, False)
    assert max(map(len, text.splitlines())) <= 60
    assert text.count(" pass ") == 10


def test_text_from_a_library_cannot_drive_the_terminal():
    assert "\x1b" not in table.render([result("fail", reason="\x1b[2J\x1b]0;x")], 100, False)
