"""Each public k-means behind one small interface. Imports are late: any peer may be absent."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Fitted:
    """A peer holding its own copy of the points, where it computes."""

    # Runs that many rounds from the first k rows; gives the centroids and the rounds it ran.
    fit: Callable[[int], tuple[Array, int]]
    # Its labels from one round, and the centroids that they should be nearest to.
    one_round: Callable[[], tuple[Array, Array]]


def estimator(module: str) -> Callable[[Array, int], Fitted]:
    def prepare(points: Array, k: int) -> Fitted:
        kmeans = importlib.import_module(module).KMeans

        def model(rounds: int) -> Any:
            return kmeans(k, init=points[:k].copy(), n_init=1, max_iter=rounds, tol=0)

        def fit(rounds: int) -> tuple[Array, int]:
            done = model(rounds).fit(points)
            return done.cluster_centers_, done.n_iter_

        def one_round() -> tuple[Array, Array]:
            done = model(1).fit(points)
            return done.labels_, done.cluster_centers_

        return Fitted(fit, one_round)

    return prepare


def faiss(points: Array, k: int) -> Fitted:
    library = importlib.import_module("faiss")
    points = points.astype(np.float32, copy=False)

    def fit(rounds: int) -> tuple[Array, int]:
        # By default it would train on a sample.
        model = library.Kmeans(
            points.shape[1], k, niter=rounds, max_points_per_centroid=len(points),
            min_points_per_centroid=1,
        )  # fmt: skip
        model.train(points, init_centroids=points[:k].copy())
        return model.centroids, len(model.obj)

    return Fitted(fit, lambda: (library.knn(points, points[:k], 1)[1][:, 0], points[:k]))


def on_card(
    lloyd: Callable[[Any, Any, int], tuple[Any, Any, int]], points: Array, k: int
) -> Fitted:
    """`lloyd(points, start, rounds)` gives its last labels, the centroids and its rounds."""
    resident = importlib.import_module("torch").from_numpy(points).cuda()

    def fit(rounds: int) -> tuple[Array, int]:
        _, centroids, ran = lloyd(resident, resident[:k].clone(), rounds)
        return centroids.reshape(k, -1).cpu().numpy(), ran

    def one_round() -> tuple[Array, Array]:
        return lloyd(resident, resident[:k].clone(), 1)[0].flatten().cpu().numpy(), points[:k]

    return Fitted(fit, one_round)


def flash(module: str) -> Callable[[Array, int], Fitted]:
    def prepare(points: Array, k: int) -> Fitted:
        # Their packages would fall back to plain PyTorch in silence; these modules cannot.
        triton = importlib.import_module(module).batch_kmeans_Euclid

        def lloyd(x: Any, start: Any, rounds: int) -> Any:
            return triton(x[None], k, max_iters=rounds, tol=0.0, init_centroids=start[None])

        return on_card(lloyd, points, k)

    return prepare


def pytorch(points: Array, k: int) -> Fitted:
    torch = importlib.import_module("torch")

    def lloyd(x: Any, centroids: Any, rounds: int) -> tuple[Any, Any, int]:
        labels = None
        for _ in range(rounds):
            norms = (centroids * centroids).sum(1)
            blocks = x.split(max(1, 2**28 // k))
            labels = torch.cat([norms.addmm(b, centroids.T, alpha=-2).argmin(1) for b in blocks])
            sums = torch.zeros_like(centroids).index_add_(0, labels, x)
            counts = torch.bincount(labels, minlength=k)[:, None]
            centroids = torch.where(counts > 0, sums / counts, centroids)
        return labels, centroids, rounds

    return on_card(lloyd, points, k)


# By backend, then by the name of the package.
PEERS: dict[str, dict[str, Callable[[Array, int], Fitted]]] = {
    "cpu": {
        "scikit-learn": estimator("sklearn.cluster"),
        "scikit-learn-intelex": estimator("sklearnex.cluster"),
        "faiss-cpu": faiss,
    },
    "gpu": {
        "flashlib": flash("flashlib.primitives.kmeans.triton.kmeans"),
        "flash-kmeans": flash("flash_kmeans.kmeans_triton_impl"),
        "torch": pytorch,
    },
}
