"""Takes cells through the stages: the pipeline, scheduling, probing and the results folder."""
