"""Reads what other tools' files declare, with no network and none of their code run."""
