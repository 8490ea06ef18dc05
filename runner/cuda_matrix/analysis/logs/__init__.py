"""Finds the known messages in a text of any size."""
