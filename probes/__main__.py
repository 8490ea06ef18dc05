"""Run as `python path/to/probes MODE`, which puts `matrix_probes` and nothing else on the path."""

import sys

from matrix_probes.entry import main

main(sys.argv[1:])
