"""Ways to run a cell. Nothing outside this package knows which one does."""
