"""Runs each cell in a container, through the Docker SDK."""
