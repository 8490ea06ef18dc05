"""`matrix predict`: what a cell would do on a GPU that is not here, from its binaries."""
