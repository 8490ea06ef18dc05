"""Whether time grows with the input and no faster: each case at a size, and at ten times that.

python -m benchmarks.scaling
"""

import json
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from cuda_matrix.config.load import load
from cuda_matrix.report import diff, formats
from cuda_matrix.support.redaction import scrub
from tests.support.results import result


def redaction(size):
    text = "http://a/b," * size
    return lambda: scrub(text)


def configuration(folder, size, matrix=None, **more):
    versions = [f"12.{number // 100}.{number % 100}" for number in range(size)]
    entries = [{"cuda": version} for version in versions]
    content = {"matrix": {"cuda": versions} | (matrix(entries) if matrix else {})}
    path = Path(folder, "matrix.yaml")
    path.write_text(json.dumps(content | {k: f(entries) for k, f in more.items()}, separators=",:"))
    return path


def excludes(size):
    path = configuration(FOLDER.name, size, lambda entries: {"exclude": entries[1:]})
    return lambda: load(path)


def expectations(size):
    path = configuration(FOLDER.name, size, expect=lambda entries: [{"match": e} for e in entries])

    def work():
        config = load(path)
        assert all(config.expectations(cell) for cell in config.cells)

    return work


def drivers(size):
    old, new = ([result("pass", driver=f"{n}.{last}") for n in range(size)] for last in (1, 2))
    return lambda: diff.compare(old, new)


def sparse_page(size):
    asked = result("pass").requested
    results = [
        result("pass", f"c{n}", requested=asked | {"version": f"2.{n}", "cuda": f"12.{n}"})
        for n in range(size)
    ]
    return lambda: formats.render("html", results)


FOLDER = tempfile.TemporaryDirectory()
CASES = {
    redaction: 20_000,
    excludes: 3000,
    expectations: 2000,
    drivers: 3000,
    sparse_page: 3000,
}


def seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def main():
    rows = [
        [case.__name__, size, seconds(case(size)), seconds(case(10 * size))]
        for case, size in CASES.items()
    ]
    print(tabulate(rows, ["", "size", "CPU seconds", "at ten times"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
