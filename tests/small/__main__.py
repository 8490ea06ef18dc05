"""The command line with only the small cases: on the test double, the rest take ten seconds."""

import os
from dataclasses import replace

from cuda_matrix.cli import main
from cuda_matrix.run.context import Context

begin = Context.__init__


def with_small_cases(self, *arguments):
    begin(self, *arguments)
    self.config = replace(self.config, largest_case=int(os.environ["LARGEST_CASE"]))


Context.__init__ = with_small_cases
raise SystemExit(main())
