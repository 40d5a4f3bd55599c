"""Times Assay's k-means beside public codes: same data, same start, same number of rounds."""

from __future__ import annotations

import argparse
import tempfile
from importlib import metadata
from pathlib import Path

import numpy as np
from harness import Row, Table, peer_row, run_bench, time_runs
from kmeans_peers import PEERS, Array
from kmeans_shapes import SHAPES, generated, survey


class Sample:
    """Float64 distances for a seeded sample of the rows."""

    def __init__(self, points: Array, k: int) -> None:
        size = min(len(points), int(np.clip(2e9 / (k * (points.shape[1] + 50)), 2000, 20000)))
        self.rows = np.random.default_rng(0).choice(len(points), size, replace=False)
        self.centre = np.median(points[self.rows[:200]], axis=0).astype(np.float64)
        self.points = points[self.rows] - self.centre

    def wrong_share(self, labels: Array, centroids: Array) -> float:
        """Ties, to within this check's own rounding, are not counted."""
        moved = centroids - self.centre
        squares = (self.points**2).sum(1)
        distances = squares[:, None] + (moved**2).sum(1) - 2 * self.points @ moved.T
        given = distances[np.arange(len(self.rows)), labels[self.rows]]
        return float(np.mean(given > distances.min(1) + 1e-12 * (squares + np.abs(given))))


def measure_peer(name: str, ours: Row, points: Array, sample: Sample) -> Row:
    rounds = ours["workload"]["iterations"]
    row = peer_row(ours, name, metadata.version(name))
    try:
        peer = PEERS[ours["backend"]][name](points, ours["workload"]["k"])
        wrong = sample.wrong_share(*peer.one_round())  # This also warms it up.
        (centroids, ran), timing = time_runs(lambda: peer.fit(rounds))
    except Exception as error:  # A peer may refuse a shape in any way.
        return row | {"reason": f"{type(error).__name__}: {str(error).strip()[:100]}"}
    if ran != rounds:
        return row | {"reason": f"it ran {ran} rounds of {rounds}"}
    if not np.isfinite(centroids).all():
        return row | {"reason": "its centroids are not finite"}
    return row | {
        "status": "inaccurate" if wrong > 0 else "approximate",
        "verified": wrong == 0,
        "checked": f"{len(sample.rows)} sampled labels in round 1",
        "answer": {"iterations": ran, "wrong_labels": wrong},
        "seconds": {"compute": timing},
    }


def milliseconds(row: Row) -> float:
    """For a round. On the CPU the upload counts, as a peer's time is its whole fit."""
    phases = ["compute"] if row["backend"] == "gpu" or "peer" in row else ["upload", "compute"]
    seconds = sum(row["seconds"][phase]["median"] for phase in phases)
    return float(1e3 * seconds / row["workload"]["iterations"])


def describe(row: Row) -> str:
    if "seconds" not in row:
        return f"{row['impl']} failed ({row['reason']})"
    wrong = row["answer"].get("wrong_labels", 0)
    return f"{row['impl']} {milliseconds(row):.3g}" + (f" ({wrong:.2%} wrong)" if wrong else "")


def report(rows: list[Row]) -> float | None:
    """Prints one backend's rows, tuned first, and returns its speed over the fastest peer's."""
    work = rows[0]["workload"]
    times = [milliseconds(row) for row in rows if "peer" in row and "seconds" in row]
    ratio = min(times) / milliseconds(rows[0]) if times else None
    print(
        f"{rows[0]['backend']} {work['n']} x {work['dims']}, k={work['k']}, {work['source']}:",
        f"{ratio:.1f}x;" if ratio else "no peer;",
        ", ".join(map(describe, rows)),
        flush=True,
    )
    return ratio


def run_while_moving(arguments: list[str], rounds: int) -> Row:
    """Peers on the CPU stop once nothing moves, so all sides there get no more rounds than that."""
    file = run_bench([*arguments, "--iterations", str(rounds)])
    ours = file["results"][0]
    still = ours["answer"]["converged_at"]
    if still and ours["backend"] == "cpu":
        return run_bench([*arguments, "--iterations", str(max(still - 1, 1))])
    return file


def parse_options() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to bench.", allow_abbrev=False
    )
    parser.add_argument("--backend", choices=list(PEERS), default="cpu")
    parser.add_argument("--shapes", nargs="+", default=["small"], help="small, large or N,D,K")
    parser.add_argument("--data", nargs="+", default=["blobs", "uniform"])
    parser.add_argument("--survey", type=int, metavar="N", help="N random awkward shapes instead")
    parser.add_argument("--survey-seed", type=int, default=1)
    parser.add_argument("--peers", nargs="*", help="package names (default: all for the backend)")
    parser.add_argument("--iterations", type=int, help="default: 10 on the CPU, 20 on the GPU")
    parser.add_argument("--json", type=Path, help="write a result file")
    return parser.parse_known_args()


def main() -> None:
    options, passed_on = parse_options()
    on_cpu = options.backend == "cpu"
    common = ["--algo", "kmeans", "--init", "first", "--backend", options.backend, *passed_on]
    rounds = options.iterations or (10 if on_cpu else 20)
    peers = list(PEERS[options.backend]) if options.peers is None else options.peers
    table = Table(options.json)
    print("ms a round, and tuned's speed over the fastest peer's")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shapes = [shape for given in options.shapes for shape in SHAPES.get(given, [given])]
        workloads = generated(shapes, options.data)
        if options.survey:
            workloads = survey(options.survey, options.survey_seed, 3e9 if on_cpu else 3e10, folder)
        for workload in workloads:
            arguments = [*common, *workload, "--save-data", str(folder / "points.npy")]
            file = run_while_moving(arguments, rounds)
            rows = file["results"]
            points = np.load(folder / "points.npy")
            sample = Sample(points, rows[0]["workload"]["k"])
            rows += [measure_peer(peer, rows[0], points, sample) for peer in peers]
            table.add(file, report(rows))
    table.summarise()


if __name__ == "__main__":
    main()
