"""Scores `matrix diagnose`. Run it as `.venv/bin/python benchmarks/diagnose_accuracy.py FOLDER...`.

A folder holds logs and a cases.json: a list of {"file", "cause", "also_acceptable"}.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from cuda_matrix.analysis.logs import reading, scan
from cuda_matrix.tasks.diagnose import reasoning

GRADES = ("right", "unknown", "confidently wrong")


def score(folder: Path) -> None:
    cases = json.loads((folder / "cases.json").read_text(encoding="utf-8"))
    tally: Counter[str] = Counter()
    for case in cases:
        with open(folder / case["file"], "rb") as stream:
            found = reasoning.diagnose(scan.scan(reading.chunks(stream)))
        if found.cause in (case["cause"], *case.get("also_acceptable", ())):
            tally["right"] += 1
            continue
        tally["unknown" if found.cause == "unknown" else "confidently wrong"] += 1
        listed = " (which is a candidate)" * (case["cause"] in found.candidates)
        print(f"  {case['file']}: {found.cause}, not {case['cause']}{listed}")
    grades = (f"{tally[grade]} {grade} ({tally[grade] / len(cases):.1%})" for grade in GRADES)
    print(f"{folder}: {len(cases)} logs, {', '.join(grades)}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        score(Path(name))
