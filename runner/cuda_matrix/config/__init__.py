"""From `matrix.yaml` to cells."""
