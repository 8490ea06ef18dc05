"""Times the HTML report on 5,000 results. Run it as `.venv/bin/python benchmarks/report_page.py`.

The results are copies of the published ones, with all their probes, spread over ten drivers.
"""

import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import sync_playwright

from cuda_matrix.model.result import Result
from cuda_matrix.run import results_file
from cuda_matrix.run.results_file import read

PUBLISHED = Path(__file__).resolve().parents[1] / "reports/published/h100"
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def many() -> list[Result]:
    real = itertools.cycle(read(PUBLISHED).results)
    return [
        replace(
            cell,
            id=f"torch-2.{row}-cuda12.{column}",
            requested={"framework": "torch", "version": f"2.{row}", "cuda": f"12.{column}"},
            host=cell.host | {"driver": f"5{driver}0.1"},
        )
        for (driver, row, column), cell in zip(
            itertools.product(range(10), range(50), range(10)), real, strict=False
        )
    ]


def timed(title: str, action: Callable[[], object]) -> None:
    start = time.perf_counter()
    action()
    print(f"{title}: {time.perf_counter() - start:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        source, html = Path(folder, "results.json"), Path(folder, "page.html")
        source.write_text(results_file.dumps(many()), encoding="utf-8")
        command = [sys.executable, "-m", "cuda_matrix", "report", source, "--format", "html"]
        timed("matrix report", lambda: html.write_bytes(subprocess.check_output(command)))
        print(f"{source.stat().st_size / 1e6:.0f} MB in, {html.stat().st_size / 1e6:.1f} MB out")

        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        timed("load", lambda: (page.goto(html.as_uri()), page.evaluate(PAINTED)))
        verdict = page.locator("select[name=verdict]")
        timed("filter", lambda: (verdict.select_option("fail"), page.evaluate(PAINTED)))
        cell = page.locator("button.fail").first
        timed("open a cell", lambda: (cell.click(), page.wait_for_selector("dialog[open]")))


if __name__ == "__main__":
    main()
