"""A prediction is never taken for a measurement."""

import csv
import io
import json

import pytest
from junitparser import JUnitXml

from cuda_matrix.model.enums import Prediction
from cuda_matrix.report import diff, formats
from cuda_matrix.report.merge import merge
from cuda_matrix.run import results_file
from cuda_matrix.support.errors import UsageError
from tests.support.results import result, save


def predicted(prediction, **more):
    return result(prediction, source="predicted", **more)


def changes(old, new):
    found = diff.compare(old, new)
    return [change.kind for change in found], diff.exit_code(found)


@pytest.mark.parametrize("prediction", list(Prediction))
@pytest.mark.parametrize("name", ["table", "markdown", "html", "junit"])
def test_every_format_marks_it(name, prediction):
    assert f"predicted {prediction}" in formats.render(name, [predicted(prediction)])


def test_it_is_written_and_read_without_a_verdict(tmp_path):
    cell = predicted("jit", evidence=[{"part": "libx.so", "prediction": "jit", "detail": "PTX"}])
    path = save(tmp_path / "results.json", cell)
    (written,) = json.loads(path.read_text())["cells"]
    assert (written["prediction"], "verdict" in written) == ("jit", False)
    assert results_file.read(path).results == [cell]
    (row,) = csv.DictReader(io.StringIO(formats.render("csv", [cell])))
    assert (row["source"], row["prediction"], row["verdict"]) == ("predicted", "jit", "")


def test_a_prediction_of_a_pass_is_refused(tmp_path):
    with pytest.raises(UsageError, match="Invalid enum value 'pass'"):
        results_file.read(save(tmp_path / "results.json", predicted("pass")))


def test_junit_skips_it_in_a_suite_of_its_own():
    cells = [result("pass"), *(predicted(word, name=word) for word in list(Prediction))]
    suites = JUnitXml.fromstring(formats.render("junit", cells).encode())
    assert [(suite.tests, suite.skipped) for suite in suites] == [(1, 0), (5, 5)]


@pytest.mark.parametrize("fingerprint", ["f1", None])
def test_an_old_measurement_outlives_a_new_prediction(fingerprint):
    runs = [[result("fail")], [predicted("native", day=9, fingerprint=fingerprint)]]
    assert [r.label for r in merge(runs)] == [r.label for r in merge(runs[::-1])] == ["fail"]


def test_it_stands_apart_from_what_it_does_not_repeat():
    merged = merge([[result("error"), predicted("native", day=9)]])
    assert [r.label for r in merged] == ["error", "predicted native"]
    text = formats.render("table", merged)
    assert text.index("Measured on") < text.index("Predicted for Some GPU")


def test_it_neither_passes_nor_regresses():
    assert changes([result("pass")], [predicted("native")]) == (["not-measured", "new"], 3)
    assert changes([result("pass")], [result("pass"), predicted("cannot-run")]) == (["new"], 0)
    assert changes([predicted("native")], [result("fail")]) == (["new"], 0)
    assert changes([predicted("native")], [predicted("cannot-run")]) == (["changed"], 0)


def test_it_does_not_hide_a_baseline_s_measurement():
    baseline = [result("pass", driver="570.1"), predicted("cannot-run", driver="580.1")]
    new = [result("fail")]
    assert changes(diff.for_one_machine(baseline, new), new) == (["broke"], 1)
