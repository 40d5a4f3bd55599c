"""Times Assay's itemset miners beside Borgelt's fpgrowth and eclat, which only count here."""

from __future__ import annotations

import argparse
import csv
import multiprocessing
import tempfile
from collections.abc import Iterator
from importlib import metadata
from multiprocessing.connection import Connection
from pathlib import Path

import fim  # type: ignore[import-not-found]
from harness import Row, Table, peer_row, run_bench, time_runs

# Given to `bench`, after --n.
GENERATED = {
    "T40": ["--basket-size", "40", "--min-support", "0.5%"],
    "T10": ["--basket-size", "10", "--min-support", "0.05%"],
    "dense": ["--data", "dense"],
}
TARGETS = {"all": "s", "closed": "c", "maximal": "m"}


def read_saved(path: Path, items: int) -> list[list[int]]:
    """Equal items share one object, or ten million baskets would not fit."""
    number = {str(item): item for item in range(items)}.__getitem__
    with path.open() as lines:
        return [list(map(number, line.split())) for line in lines]


def run_peer(name: str, work: Row, baskets: list[list[int]], results: Connection) -> None:
    mine = getattr(fim, name)
    spectrum, timing = time_runs(
        lambda: mine(baskets, target=TARGETS[work["kind"]], supp=-work["min_count"], report="#")
    )
    # These miners leave out some of the sets whose items are in every basket.
    counts = (count for (_, support), count in dict(spectrum).items() if support < len(baskets))
    results.send((round(sum(counts)), timing))


def measure_peer(name: str, ours: Row, baskets: list[list[int]], patience: float) -> Row:
    row = peer_row(ours, name, metadata.version("pyfim")) | {"threads": 1}
    context = multiprocessing.get_context("fork")
    received, sent = context.Pipe(duplex=False)
    child = context.Process(target=run_peer, args=(name, ours["workload"], baskets, sent))
    child.start()
    sent.close()
    try:
        if not received.poll(patience):
            return row | {"reason": f"stopped after {patience:g} s"}
        count, timing = received.recv()
    except EOFError:
        return row | {"reason": "it ended without an answer"}
    finally:
        child.kill()
        child.join()
    everywhere = len(set(baskets[0]).intersection(*baskets))
    if not 0 <= ours["answer"]["count"] - count < 2**everywhere:
        return row | {"reason": f"it counted {count} sets"}
    return row | {
        "status": "exact",
        "verified": True,
        "checked": "its count, against Assay's",
        "answer": {"count": count},
        "seconds": {"compute": timing},
    }


def seconds(row: Row) -> float:
    phase = next(name for name in ("process", "total", "compute") if name in row["seconds"])
    return float(row["seconds"][phase]["median"])


def report(rows: list[Row]) -> float | None:
    """Prints one workload's rows, and returns the first one's speed over the faster peer's."""
    work = rows[0]["workload"]
    best = min((seconds(row) for row in rows if "peer" in row and "seconds" in row), default=None)
    parts = []
    for row in rows:
        name = row["impl"] if "peer" in row else row["backend"]
        if "seconds" not in row:
            parts.append(f"{name} failed ({row['reason']})")
        elif "peer" in row or not best:
            parts.append(f"{name} {seconds(row):.3g}")
        else:
            parts.append(f"{name} {seconds(row):.3g} ({best / seconds(row):.1f}x)")
    title = f"{work['source']}, {work['entries']} entries, {work['kind']} at {work['min_count']}"
    print(f"{title}: {', '.join(parts)}", flush=True)
    return best / seconds(rows[0]) if best else None


def workloads(options: argparse.Namespace) -> Iterator[list[str]]:
    if options.table:
        with options.table.open() as lines:
            for row in csv.DictReader(lines):
                path = options.table.with_name(row["file"])
                yield ["--input", str(path), "--min-count", row["min_count"]]
    else:
        yield from (["--n", options.n, *GENERATED[name]] for name in options.generated)


def measure_ours(arguments: list[str], saved: Path, whole_process: bool) -> Row:
    if not whole_process:
        return run_bench([*arguments, "--save-data", str(saved)])
    arguments = [*arguments, "--once", "--backend", "cpu"]
    file = run_bench([*arguments, "--save-data", str(saved)])
    file["results"][0]["seconds"]["process"] = time_runs(lambda: run_bench(arguments))[1]
    return file


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to bench.", allow_abbrev=False
    )
    parser.add_argument(
        "--table",
        type=Path,
        help="a CSV whose `file` and `min_count` name files beside it; times whole CPU processes",
    )
    parser.add_argument("--generated", nargs="+", choices=list(GENERATED), default=list(GENERATED))
    parser.add_argument("--n", default="1M", help="baskets to generate")
    parser.add_argument("--peers", nargs="*", default=["fpgrowth", "eclat"])
    parser.add_argument("--patience", type=float, default=600, help="seconds for each peer")
    parser.add_argument("--json", type=Path, help="write a result file")
    options, passed_on = parser.parse_known_args()
    table = Table(options.json)
    print("seconds, and the speed over the faster peer's")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder) / "baskets.dat"
        for workload in workloads(options):
            arguments = ["--algo", "itemsets", *workload, *passed_on]
            file = measure_ours(arguments, saved, options.table is not None)
            rows = file["results"]
            baskets = read_saved(saved, rows[0]["workload"]["items"])
            rows += [
                measure_peer(peer, rows[0], baskets, options.patience) for peer in options.peers
            ]
            table.add(file, report(rows))
    table.summarise()


if __name__ == "__main__":
    main()
