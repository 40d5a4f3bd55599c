// The per-element steps of `plain`, shared by both backends: distances in the data's own
// precision, and running sums in float64.
#pragma once

#include "algorithms/kmeans/problem.hpp"

namespace assay::kmeans {

template <class T>
ASSAY_SHARED u32 textbook_label(const T* x, const T* centroids, size_t k, size_t dims) {
  u32 label = 0;
  T least = 0;
  for (size_t c = 0; c < k; ++c) {
    T sum = 0;
    for (size_t j = 0; j < dims; ++j) {
      const T difference = x[j] - centroids[(c * dims) + j];
      sum += difference * difference;
    }
    if (c == 0 || sum < least) {
      least = sum;
      label = static_cast<u32>(c);
    }
  }
  return label;
}

/// An empty cluster keeps its centroid.
ASSAY_SHARED double textbook_mean(double sum, double count, double previous) {
  return count > 0 ? sum / count : previous;
}

}  // namespace assay::kmeans
