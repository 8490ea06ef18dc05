"""The JSON Schemas say what the code does."""

import json
import re

import pytest
import yaml
from jsonschema import Draft202012Validator

from cuda_matrix.config import load
from scripts.schemas import generated
from tests.support.command import ROOT

MATRIX, RESULTS = (
    json.loads((ROOT / f"schemas/{name}.schema.json").read_text()) for name in ("matrix", "results")
)


def test_they_are_what_the_code_generates():
    """If not, run `make schemas`."""
    for path, text in generated().items():
        Draft202012Validator.check_schema(json.loads(text))
        assert json.loads(path.read_text()) == json.loads(text)


def test_every_configuration_here_and_in_the_manual_is_valid_to_both(tmp_path):
    texts = [path.read_text() for path in [ROOT / "matrix.yaml", *ROOT.glob("reports/*/*/*.yaml")]]
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        blocks = re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
        texts += [block for block in blocks if re.search(r"(?m)^matrix:", block)]
    assert len(texts) >= 6
    (tmp_path / "setup.py").write_text("setup(install_requires=['torch==2.4.1'])")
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
