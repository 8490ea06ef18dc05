import itertools

import pytest

from cuda_matrix.report import diff
from cuda_matrix.report.merge import merge
from tests.support.results import result


def merged(*runs):
    """Which must be the same in every order, and stay so when merged again."""
    answers = [merge(order) for order in itertools.permutations(runs)]
    assert all(answer == answers[0] == merge([answer]) for answer in answers)
    return [(cell.verdict, cell.time.day) for cell in answers[0]]


def test_the_newest_measurement_wins():
    assert merged([result("pass")], [result("fail", day=3)], [result("pass", day=2)]) == [
        ("fail", 3)
    ]


CHECKED = {"probes": [{"name": "check.unit", "outcome": "ok"}]}
BROKEN = {"probes": [{"name": "check.unit", "outcome": "failed"}]}


def cudnn(version):
    return {"loaded": [{"library": "cudnn", "version": version}]}


@pytest.mark.parametrize(
    ("later", "stands"),
    [(CHECKED | cudnn("9.1"), False), (cudnn("9.1"), True), (CHECKED | cudnn("9.14"), True)],
)
def test_a_failure_stands_until_the_same_work_passes_on_the_same_libraries(later, stands):
    found = merged([result("fail", **BROKEN, **cudnn("9.1"))], [result("pass", day=2, **later)])
    assert sorted(found) == [("fail", 1)] * stands + [("pass", 2)]


def test_time_zones_are_compared_as_times():
    later = result("fail", measured_at="2026-01-01T09:00:00-05:00")
    assert merged([result("pass")], [later]) == [("fail", 1)]


@pytest.mark.parametrize("verdict", ["error", "untested", "unavailable"])
@pytest.mark.parametrize("fingerprint", ["f1", None])
def test_what_is_no_measurement_never_hides_one(verdict, fingerprint):
    assert merged([result("pass")], [result(verdict, day=9, fingerprint=fingerprint)]) == [
        ("pass", 1)
    ]


def test_gpus_drivers_and_stacks_are_kept_apart():
    others = [{"driver": "535.1"}, {"gpu": "Other"}, {"fingerprint": "f2"}]
    assert len(merged([result("pass")], *([result("fail", **other)] for other in others))) == 4


def test_among_identical_gpus_of_one_run_the_worst_counts():
    assert merged([result("fail", index=0), result("pass", index=1, day=2)]) == [("fail", 1)]


def test_of_two_at_the_same_time_the_worse_counts():
    assert merged([result("pass")], [result("fail")]) == [("fail", 1)]


@pytest.mark.parametrize(
    ("old", "new", "kinds", "code"),
    [
        (["pass"], ["pass"], [], 0),
        (["pass"], ["fail"], ["broke"], 1),
        (["untested"], ["fail"], ["broke"], 1),
        (["fail"], ["fail"], [], 0),
        (["fail"], ["pass"], ["mended"], 0),
        (["pass"], [], ["not-measured"], 3),
        (["pass"], ["error"], ["not-measured"], 3),
        (["pass"], ["unavailable"], ["not-measured"], 3),
        (["fail"], [], ["gone"], 0),
        ([], ["fail"], ["new"], 0),
        (["error"], ["fail"], ["new"], 0),
    ],
)
def test_changes(old, new, kinds, code):
    changes = diff.compare(list(map(result, old)), list(map(result, new)))
    assert ([change.kind for change in changes], diff.exit_code(changes)) == (kinds, code)


def test_a_failure_that_is_expected_is_no_regression():
    changes = diff.compare([result("pass")], [result("fail", expected="known")])
    assert (changes[0].kind, diff.exit_code(changes)) == ("expected", 0)


def test_a_run_without_a_gpu_measures_nothing_again():
    new = result("untested", gpu=None, driver=None, reason="There is no GPU.")
    changes = diff.compare([result("pass")], [new])
    assert diff.exit_code(changes) == 3
    assert "on Some GPU, driver 580.1: pass → untested" in diff.describe(changes[0])


def test_across_a_driver_upgrade_it_says_what_changed_underneath():
    def on(driver, verdict, cublas):
        return result(verdict, driver=driver, loaded=[{"library": "cublas", "version": cublas}])

    (change,) = diff.compare([on("550.1", "pass", "12.4.5")], [on("580.1", "fail", "12.8.4")])
    assert change.kind == "broke"
    assert "driver 550.1 → 580.1, libcublas 12.4.5 → 12.8.4" in diff.describe(change)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"535": "fail", "550": "pass"}, {"550": "pass", "580": "pass"}, [("mended", "535")]),
        ({"550": "pass"}, {"550": "pass", "580": "fail"}, [("broke", "550")]),
        ({"535": "pass", "550": "pass"}, {"550": "pass"}, [("not-measured", "535")]),
    ],
)
def test_equal_drivers_pair_first(old, new, expected):
    sides = ([result(v, driver=driver) for driver, v in side.items()] for side in (old, new))
    assert [(change.kind, change.old.driver) for change in diff.compare(*sides)] == expected


def test_one_machine_answers_only_for_its_own_part_of_a_baseline():
    fleet = [
        result("pass", driver="535"),
        result("fail", driver="550"),
        result("pass", gpu="Other"),
    ]

    def code(new):
        return diff.exit_code(diff.compare(diff.for_one_machine(fleet, [new]), [new]))

    assert [code(result("fail", driver=driver)) for driver in ("535", "550", "580")] == [1, 0, 0]
    assert code(result("fail", gpu="Unheard of")) == 3
