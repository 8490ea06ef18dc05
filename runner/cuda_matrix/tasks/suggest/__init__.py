"""`matrix suggest`: tables prune, then binaries, and then a real run confirms."""
