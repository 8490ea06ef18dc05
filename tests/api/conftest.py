import os
from dataclasses import replace

import pytest

from cuda_matrix.run.context import Context
from tests.support.command import SMALL


@pytest.fixture
def here(project, monkeypatch):
    """Makes this process the project's, as a notebook that was started in it would be."""

    def enter():
        monkeypatch.chdir(project.folder)
        for name, value in project.variables.items():
            if value is not None:
                monkeypatch.setenv(name, value)
            elif name in os.environ:
                monkeypatch.delenv(name)

    begin = Context.__init__

    def with_small_cases(self, *arguments):
        begin(self, *arguments)
        self.config = replace(self.config, largest_case=SMALL)

    monkeypatch.setattr(Context, "__init__", with_small_cases)
    return enter
