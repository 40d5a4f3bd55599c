"""Workloads for the k-means peers, as options of `bench`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

# Rows, dimensions and clusters.
SHAPES = {
    "small": ["1M,2,100", "1M,16,64", "500k,32,256", "200k,128,1024", "60k,784,10"],
    "large": ["16M,2,100", "16M,16,64", "8M,32,256", "4M,128,1024", "1M,784,10", "1M,768,4096"],
}


def generated(shapes: list[str], kinds: list[str]) -> Iterator[list[str]]:
    for shape in shapes:
        n, dims, k = shape.split(",")
        for kind in kinds:
            yield ["--n", n, "--dims", dims, "--k", k, "--data", kind]


def survey(count: int, seed: int, work: float, folder: Path) -> Iterator[list[str]]:
    """Random shapes of awkward data, each about `work` multiply-adds a round."""
    random = np.random.default_rng(seed)
    kinds = ["normal", "far", "heavy-tailed", "duplicates", "float64", "mixed-scale"]
    # One draw from each stretch of the logarithmic range, paired at random. A pairing is drawn
    # again if six rows for each cluster would be far more work than asked for.
    while True:
        all_dims, all_k = (
            np.rint(most ** ((random.permutation(count) + random.random(count)) / count))
            for most in (2000, 20000)
        )
        if (6 * all_k**2 * all_dims).max() < 10 * work:
            break
    for index, (dims, k) in enumerate(zip(all_dims.astype(int), all_k.astype(int), strict=True)):
        n = max(6 * k, int(work / ((k + 200) * (dims + 8))))
        kind = kinds[index % len(kinds)]
        points = random.standard_normal((n, dims), np.float64 if kind == "float64" else np.float32)
        if kind == "far":
            points += 1000
        elif kind == "heavy-tailed":
            points /= np.abs(random.standard_normal((n, 1), np.float32)) + 1e-6
        elif kind == "duplicates":
            points = points[random.integers(0, max(4 * k, n // 50), n)]
        elif kind == "mixed-scale":
            points *= 10 ** random.uniform(-2, 2, dims).astype(np.float32)
        path = folder / f"{kind}.npy"
        np.save(path, points)
        yield ["--input", str(path), "--k", str(k)]
        path.unlink()
