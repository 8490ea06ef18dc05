"""`matrix check`: the probes, on the environment that the user is in."""
