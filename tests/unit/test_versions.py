import pytest

from cuda_matrix.support import versions
from cuda_matrix.support.versions import Span


@pytest.mark.parametrize(
    ("version", "short", "expected"),
    [
        ("12.4.1", "12.4", True),
        ("3.10", "3.1", False),
        ("2.6.0+cu124", "2.6", True),
        ("12", "12.4", False),
    ],
)
def test_a_short_version_stands_for_longer_ones(version, short, expected):
    assert versions.begins(version, short) is expected


@pytest.mark.parametrize(
    ("span", "inside", "outside"),
    [
        ("2.1..2.10", ["2.1", "2.9.1", "2.10.3", "2"], ["2.0.1", "2.11", "1"]),
        ("12", ["12", "12.9.1"], ["11.8", "13.0"]),
        ("2.11..", ["2.11.0", "3"], ["2.2"]),
        ("..9.1", ["8.0", "9.1.85"], ["9.2", "10.0"]),
    ],
)
def test_spans_are_inclusive(span, inside, outside):
    assert [v for v in inside + outside if v in Span.parse(span)] == inside


def test_a_span_gives_specifiers_that_include_its_last_patch():
    assert Span.parse("2.1..2.10").specifiers == ">=2.1,<2.11"


def test_neighbours_are_the_nearest_on_each_side():
    assert versions.neighbours("12.7", ["12.10", "12.4", "12.8", "12.6"]) == ["12.6", "12.8"]
    assert versions.neighbours("8.0", ["9.2", "10.0"]) == ["9.2"]
