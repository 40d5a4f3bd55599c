"""Prints the times of docs/dashboard.md. `scripts/test-dashboard --time` runs it."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import archives
from playwright.sync_api import sync_playwright
from test_dashboard import VIEWS

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def seconds_to_make(results, site):
    start = time.perf_counter()
    command = [os.environ["ASSAY_BENCH"], "dashboard", results, "--out", site]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def seconds_to_open(browser, address):
    page = browser.new_page()
    page.on("console", lambda message: print("console:", message.text))
    page.on("pageerror", lambda error: print("error:", error.stack))
    start = time.perf_counter()
    page.goto(address)
    page.evaluate(PAINTED)
    taken = time.perf_counter() - start
    page.close()
    return taken


def report(browser, results, site):
    made = median(seconds_to_make(results, site) for _ in range(3))
    index = site / "index.html"
    print(f"made in {made:.1f} s, {index.stat().st_size / 1e6:.0f} MB")
    for view in VIEWS:
        opened = median(seconds_to_open(browser, f"{index.as_uri()}#{view}") for _ in range(3))
        print(f"  {view} opens in {opened:.2f} s")


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for distinct in (False, True):
            archives.large(Path(scratch, "results"), distinct)
            print("different workloads" if distinct else "100 series", end=": ")
            report(chromium, Path(scratch, "results"), Path(scratch, "site"))
