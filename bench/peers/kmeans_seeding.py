"""Compares Assay's k-means++ with scikit-learn's: the time to seed, and the final inertia."""

from __future__ import annotations

import argparse
import importlib
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import run_bench


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to bench.", allow_abbrev=False
    )
    parser.add_argument("--seeds", type=int, default=20)
    options, workload = parser.parse_known_args()
    cluster = importlib.import_module("sklearn.cluster")
    figures: list[tuple[float, ...]] = []
    with tempfile.TemporaryDirectory() as folder:
        data = str(Path(folder) / "points.npy")
        for seed in range(options.seeds):
            common = ["--algo", "kmeans", "--backend", "cpu", "--once", "--seed", str(seed)]
            ours = run_bench([*common, *workload, "--save-data", data])["results"][0]
            points, k = np.load(data), ours["workload"]["k"]
            began = time.perf_counter()
            start, _ = cluster.kmeans_plusplus(points, k, random_state=seed)
            seconds = time.perf_counter() - began
            rounds = 300 if ours["answer"]["converged_at"] else ours["answer"]["iterations"]
            theirs = cluster.KMeans(k, init=start, n_init=1, tol=0, max_iter=rounds).fit(points)
            figures.append(
                (ours["seconds"]["seed"], seconds, ours["answer"]["inertia"], theirs.inertia_)
            )
    our_time, their_time, our_inertia, their_inertia = map(
        statistics.median, zip(*figures, strict=True)
    )
    print(
        f"medians of {options.seeds}: seeding {our_time:.3g} s against {their_time:.3g} s "
        f"({their_time / our_time:.1f}x); inertia {our_inertia / their_inertia - 1:+.2%}"
    )


if __name__ == "__main__":
    main()
