"""Times the loading of text files, beside pyarrow on the same threads, and at ten times the rows.

scripts/peers loading [--megabytes 200] [--threads N] [SHAPE...]
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa  # type: ignore[import-not-found, import-untyped, unused-ignore]
from harness import BENCH
from pyarrow import csv

RUNS = 5
BLOCK_BYTES = 5_000_000


@dataclass(frozen=True)
class Shape:
    """`line` makes the line with a given number."""

    line: Callable[[int], str]
    header: str = ""
    algo: str = "kmeans"
    delimiter: str = ","
    decimal: str = "."


def shapes() -> dict[str, Shape]:
    random = np.random.default_rng(1)

    def numbers(count: int, form: str) -> str:
        return ",".join(form % value for value in random.normal(0, 30, count).tolist())

    def whole(count: int, below: int) -> str:
        return ",".join(map(str, random.integers(0, below, count).tolist()))

    def items() -> list[int]:
        return list((random.zipf(1.2, 1 + random.poisson(9)) % 50_000).tolist())

    def names(count: int) -> str:
        return ",".join(f"c{j}" for j in range(count)) + "\n"

    german = str.maketrans(",.", ";,")
    return {
        "6-decimals": Shape(lambda _: numbers(16, "%.6f") + "\n", names(16)),
        "17-digits": Shape(lambda _: numbers(16, "%r") + "\n", names(16)),
        "savetxt": Shape(lambda _: numbers(8, "%.18e") + "\n", names(8)),
        "short": Shape(lambda _: numbers(8, "%.1f") + "\n", names(8)),
        "integers": Shape(lambda _: whole(64, 256) + "\n", names(64)),
        "narrow": Shape(lambda _: numbers(2, "%.4f") + "\n", names(2)),
        "wide": Shape(lambda _: numbers(1536, "%.7f") + "\n", names(1536)),
        "crlf-semicolons": Shape(
            lambda _: numbers(10, "%.3f").translate(german) + "\r\n",
            names(10).translate(german),
            delimiter=";",
            decimal=",",
        ),
        "text-column": Shape(
            lambda i: f'"Shop {i % 997}, Main St",{numbers(8, "%.4f")}\n', "shop," + names(8)
        ),
        "fimi": Shape(lambda _: " ".join(map(str, items())) + "\n", algo="itemsets"),
        "baskets": Shape(
            lambda _: ",".join(f"tea {item}" for item in items()) + "\n", algo="itemsets"
        ),
        "long": Shape(
            lambda i: "".join(f"@{i},tea {item}\n" for item in items()), "order,item\n", "itemsets"
        ),
    }


def make_block(shape: Shape) -> str:
    lines: list[str] = []
    size = 0
    while size < BLOCK_BYTES:
        lines.append(shape.line(len(lines)))
        size += len(lines[-1])
    return "".join(lines)


def write(path: Path, shape: Shape, block: str, copies: int) -> None:
    """An @ stands for the copy's number, so that orders differ between copies."""
    with path.open("w", newline="") as file:
        file.write(shape.header)
        for copy in range(copies):
            file.write(block.replace("@", f"{copy:03}-"))


def load_with_bench(path: Path, shape: Shape, threads: int) -> tuple[float, float]:
    """The seconds of loading, and the peak memory of the whole run's largest process, in MB."""
    job = "--k 1 --iterations 0 --init first" if shape.algo == "kmeans" else "--min-support 1.0"
    command = [BENCH, "--algo", shape.algo, "--input", str(path), "--threads", str(threads)]
    command += [*job.split(), "--once", "--backend", "cpu", "--json", "-"]
    # A child of this process would begin with its peak.
    done = subprocess.run(
        ["time", "--format=%M", *command], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(done.stderr)
    seconds: float = json.loads(done.stdout)["results"][0]["seconds"]["load"]
    return seconds, int(done.stderr.split()[-1]) / 1000


def load_with_pyarrow(path: Path, shape: Shape, block_size: int) -> float:
    start = time.perf_counter()
    csv.read_csv(
        path,
        csv.ReadOptions(block_size=block_size),
        csv.ParseOptions(delimiter=shape.delimiter),
        csv.ConvertOptions(decimal_point=shape.decimal),
    )
    return time.perf_counter() - start


def measure(name: str, shape: Shape, folder: Path, copies: int, threads: int) -> str:
    """Runs alternate. pyarrow has the better of its default block size and a large one."""
    block = make_block(shape)
    large, small = folder / "large.csv", folder / "small.csv"
    write(large, shape, block, copies)
    write(small, shape, block, copies // 10)
    os.sync()
    runs = []
    for _ in range(RUNS):
        run = [*load_with_bench(large, shape, threads), *load_with_bench(small, shape, threads)]
        if shape.algo == "kmeans":
            run += [load_with_pyarrow(large, shape, size) for size in (1 << 20, 8 << 20)]
        runs.append(run)
    ours, peak, tenth, tenth_peak, *peer = map(statistics.median, zip(*runs, strict=True))
    beside = f"{min(peer):.3f} | {min(peer) / ours:.1f}x" if peer else " | "
    return f"| {name} | {ours:.3f} | {beside} | {ours / tenth:.1f}x | {peak / tenth_peak:.1f}x |"


def main() -> None:
    known = shapes()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(known))
    parser.add_argument("--megabytes", type=int, default=200, help="rounded to a multiple of 50")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(known):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    pa.set_cpu_count(options.threads)
    copies = 10 * max(1, round(options.megabytes * 1e5 / BLOCK_BYTES))
    megabytes = copies * BLOCK_BYTES / 1e6
    print(f"{megabytes:.0f} MB, {options.threads} threads, pyarrow {pa.__version__}")
    print("| shape | bench, s | pyarrow, s | lead | time for 10x the rows | memory |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.shapes or known:
            print(measure(name, known[name], Path(folder), copies, options.threads), flush=True)


if __name__ == "__main__":
    main()
