// The steps of Lloyd's method by other means than any cell's: no filter, and no integer sums.
#pragma once

#include <span>
#include <vector>

#include "algorithms/kmeans/distance.hpp"

namespace assay::kmeans {

template <class T>
struct Reference {
  /// The nearest of `centroids` to each of `rows`, by brute force.
  [[nodiscard]] std::vector<Nearest> assign(const double* centroids,
                                            std::span<const u32> rows) const;

  /// Each cluster's exact mean, rounded once; an empty one keeps its `previous` centroid.
  [[nodiscard]] std::vector<double> means(const u32* labels, const double* previous) const;

  [[nodiscard]] double inertia(const u32* labels, const double* centroids) const;

  Input<T> input;
  const Ranks* ranks = &alone;  ///< Means and inertia are of all their points.
};

}  // namespace assay::kmeans
