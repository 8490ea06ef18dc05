"""The command line with only the small cases: on the test double, the rest take ten seconds.

The stand-in for JAX has only matmul and convolution, so it is not probed at its defaults.
"""

import os
from dataclasses import replace

from cuda_matrix.cli import main
from cuda_matrix.run.context import Context
from cuda_matrix.run.plan import ProbePlan

begin, processes = Context.__init__, ProbePlan._framework


def with_small_cases(self, *arguments):
    begin(self, *arguments)
    self.config = replace(self.config, largest_case=int(os.environ["LARGEST_CASE"]))


def without_jax_at_its_defaults(self):
    return (process for process in processes(self) if process["name"] != "jax.defaults")


Context.__init__, ProbePlan._framework = with_small_cases, without_jax_at_its_defaults
raise SystemExit(main())
