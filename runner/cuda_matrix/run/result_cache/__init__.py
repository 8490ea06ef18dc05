"""Observations that are kept between runs. A stale pass is the worst bug this tool can have."""
