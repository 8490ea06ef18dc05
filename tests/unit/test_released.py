"""What release 0.1 offered and stored still works. `recorded/release-0.1` was written by it."""

import json
from argparse import ArgumentParser

import pytest
from jsonschema import validate

from cuda_matrix import api
from cuda_matrix.cli import COMMANDS
from cuda_matrix.model.environment import Label
from cuda_matrix.resolve import lockfile
from cuda_matrix.support.hashing import digest
from tests.support.command import ROOT

RELEASE = ROOT / "tests/recorded/release-0.1"


def stored(name):
    return json.loads((RELEASE / name).read_text())


@pytest.mark.parametrize(("command", "options"), stored("options.json").items())
def test_every_command_and_option(command, options):
    parser = ArgumentParser(add_help=False)
    COMMANDS[command].declare(parser)
    assert {name for action in parser._actions for name in action.option_strings} >= set(options)


def test_every_key_gives_the_cells_and_the_ids_that_it_gave():
    assert [cell.to_json() for cell in api.plan(RELEASE / "every-key.yaml")] == stored("plan.json")


@pytest.mark.parametrize("name", ["results.json", "predicted.json"])
def test_results_open_whole(name):
    cells, document = api.read_results(RELEASE / name), stored(name)
    pairs = zip(cells, document["cells"], strict=True)
    assert [{key: cell.to_json()[key] for key in entry} for cell, entry in pairs] == document[
        "cells"
    ]
    validate(document, json.loads((ROOT / "schemas/results.schema.json").read_text()))


def test_a_lock_opens_whole_and_still_covers_its_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(lockfile, "host_platform", lambda: "linux-64")
    monkeypatch.setenv("MATRIX_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("UV_OFFLINE", "1")
    lockfile.write(tmp_path / "matrix.lock", lockfile.read(RELEASE / "matrix.lock"))
    assert (tmp_path / "matrix.lock").read_text() == (RELEASE / "matrix.lock").read_text()
    (tmp_path / "matrix.yaml").write_text("matrix: {framework: tensorflow==1.15}")
    exported = api.export("tensorflow-1.15", tmp_path / "matrix.yaml", locked=True)
    assert "tensorflow-gpu==1.15.5" in exported.dockerfile


def test_fingerprints_stay_so_that_old_and_new_results_are_of_one_stack(monkeypatch):
    monkeypatch.setattr(lockfile, "host_platform", lambda: "linux-64")
    (entry,) = lockfile.read(RELEASE / "matrix.lock").entries.values()
    assert entry.answer.fingerprint == "d5a2cab50bc1a19ee8fc"
    # An `env` is fingerprinted with its label, so a new field there would change every one.
    assert digest(Label("jax", "0.7.1", "12.4", None, "3.12.1")) == "2e61cd4258be99609f13"
