"""Short, stable names for values."""

import hashlib
import json


def digest(*values: object) -> str:
    """A short, stable name for JSON-like values."""
    text = json.dumps(values, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:20]
