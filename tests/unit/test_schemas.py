"""The JSON Schemas say what the code does."""

import dataclasses
import json
import re

import pytest
import yaml
from jsonschema import Draft202012Validator

from cuda_matrix.catalog import frameworks
from cuda_matrix.config import expand, load, settings
from cuda_matrix.model.cell import Check, Match, Shape
from cuda_matrix.model.config import Expectation
from cuda_matrix.model.result import PREDICTIONS, VERDICTS
from cuda_matrix.run import results_file
from tests.support.command import ROOT

MATRIX, RESULTS = (
    json.loads((ROOT / f"schemas/{name}.schema.json").read_text()) for name in ("matrix", "results")
)


def names(kind):
    return {field.name for field in dataclasses.fields(kind)}


def keys(schema):
    return set(schema["properties"])


def test_the_configuration_s_keys():
    Draft202012Validator.check_schema(MATRIX)
    parts = MATRIX["$defs"]
    assert keys(MATRIX) == set(load.KEYS)
    assert keys(MATRIX["properties"]["matrix"]) == {*expand.AXES, "exclude", "include"}
    assert keys(parts["include"]) == set(expand.INCLUDE_KEYS)
    for name, kind in [
        ("check", Check),
        ("shape", Shape),
        ("match", Match),
        ("expectation", Expectation),
    ]:
        assert keys(parts[name]) == names(kind)
    assert set(parts["shape"]["properties"]["dtype"]["enum"]) == set(settings.DTYPES)
    assert set(frameworks.known()) <= set(parts["framework"]["examples"])


def test_the_results_keys():
    Draft202012Validator.check_schema(RESULTS)
    cell = RESULTS["$defs"]["cell"]
    assert keys(cell) == {*results_file.KNOWN, "prediction"}
    assert tuple(cell["properties"]["verdict"]["enum"]) == VERDICTS
    assert tuple(cell["properties"]["prediction"]["enum"]) == PREDICTIONS


def test_every_configuration_here_and_in_the_manual_is_valid_to_both(tmp_path):
    texts = [path.read_text() for path in [ROOT / "matrix.yaml", *ROOT.glob("reports/*/*/*.yaml")]]
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        blocks = re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
        texts += [block for block in blocks if re.search(r"(?m)^matrix:", block)]
    assert len(texts) >= 6
    for text in texts:
        Draft202012Validator(MATRIX).validate(yaml.safe_load(text))
        (tmp_path / "matrix.yaml").write_text(text)
        assert load.load(tmp_path / "matrix.yaml").cells


@pytest.mark.parametrize(
    "text", ["gpu: optional", "matrix: {cdua: 1}", "matrix: {cuda: 12}\nshapes: [{m: 1}]"]
)
def test_mistakes_are_not_valid(text):
    assert not Draft202012Validator(MATRIX).is_valid(yaml.safe_load(text))


def test_the_published_results_are_valid():
    for path in ROOT.glob("reports/published/*/results.json"):
        assert list(Draft202012Validator(RESULTS).iter_errors(json.loads(path.read_text()))) == []
