"""Runs `bench`, and puts peers' times beside its rows in its result format."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

Row = dict[str, Any]
Result = TypeVar("Result")

BENCH = os.environ.get("ASSAY_BENCH", str(Path(__file__).parents[2] / "build/bin/bench"))


def run_bench(arguments: Sequence[str]) -> Row:
    """The result file of one run. A failure ends the script with bench's message and status."""
    done = subprocess.run(
        [BENCH, *arguments, "--json", "-"], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.stderr.write(done.stderr)
        sys.exit(done.returncode)
    file: Row = json.loads(done.stdout)
    return file


def time_runs(run: Callable[[], Result], budget: float = 1.0) -> tuple[Result, Row]:
    """Up to five timed runs: fewer once they have taken `budget` seconds. Warm up first."""
    samples: list[float] = []
    while True:
        start = time.perf_counter()
        result = run()
        samples.append(time.perf_counter() - start)
        if len(samples) == 5 or sum(samples) > budget:
            return result, {"median": statistics.median(samples), "samples": samples}


def peer_row(ours: Row, name: str, version: str) -> Row:
    """A row for a peer on the same backend and workload as `ours`, as yet without a time."""
    return {
        "algo": ours["algo"],
        "backend": ours["backend"],
        "impl": name,
        "peer": {"name": name, "version": version},
        "threads": ours["threads"],
        "workload": ours["workload"],
        "status": "failed",
        "verified": False,
    }


def save(path: Path, file: Row) -> None:
    """Replaces `path` whole, so an interrupted script keeps its finished rows."""
    partial = path.with_name(path.name + ".part")
    partial.write_text(json.dumps(file, allow_nan=False, separators=(",", ":")) + "\n")
    partial.replace(path)


class Table:
    """The rows and ratios of a script's workloads, saved as each one ends."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.rows: list[Row] = []
        self.ratios: list[float] = []

    def add(self, file: Row, ratio: float | None) -> None:
        self.rows += file["results"]
        if ratio:
            self.ratios.append(ratio)
        if self.path:
            save(self.path, file | {"notes": [], "results": self.rows})

    def summarise(self) -> None:
        if self.ratios:
            mean = statistics.geometric_mean(self.ratios)
            print(f"geometric mean {mean:.1f}x, least {min(self.ratios):.1f}x")
