"""Writes the JSON Schemas from the code. Run it as `make schemas`."""

import json
from pathlib import Path

from cuda_matrix.config import load
from cuda_matrix.run import results_file

FOLDER = Path(__file__).resolve().parents[1] / "schemas"
DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def generated() -> dict[Path, str]:
    return {
        FOLDER / f"{name}.schema.json": json.dumps(DIALECT | schema, indent=1) + "\n"
        for name, schema in (("matrix", load.schema()), ("results", results_file.schema()))
    }


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8")
