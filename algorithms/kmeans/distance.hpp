// The definition of "nearest": every backend and the reference get these same bits.
#pragma once

#include <cmath>

#include "algorithms/kmeans/problem.hpp"

namespace assay::kmeans {

/// Dimensions are summed in this many interleaved lanes, so that one SIMD register, or that many
/// GPU threads, can share a distance without changing its order.
inline constexpr size_t distance_lanes = 8;

ASSAY_SHARED double add_square(double sum, double x, double c) {
  const double difference = x - c;
  return std::fma(difference, difference, sum);
}

/// Adds, in order, the dimensions left over from the last full set of lanes.
template <class T>
ASSAY_SHARED double add_tail(double sum, const T* x, const double* c, size_t dims) {
  for (size_t j = dims - (dims % distance_lanes); j < dims; ++j) sum = add_square(sum, x[j], c[j]);
  return sum;
}

/// The squared distance: the lanes, folded by halves, then the tail.
template <class T>
ASSAY_SHARED double distance(const T* x, const double* c, size_t dims) {
  if (dims < distance_lanes) return add_tail(0.0, x, c, dims);
  double lane[distance_lanes] = {};
  for (size_t j = 0; j + distance_lanes <= dims; j += distance_lanes) {
#ifndef __CUDA_ARCH__
#pragma omp simd
#endif
    for (size_t l = 0; l < distance_lanes; ++l) lane[l] = add_square(lane[l], x[j + l], c[j + l]);
  }
  return add_tail(
      ((lane[0] + lane[4]) + (lane[2] + lane[6])) + ((lane[1] + lane[5]) + (lane[3] + lane[7])), x,
      c, dims);
}

/// The nearest centroid so far, whatever the order of the offers. A tie goes to the lowest index.
struct Nearest {
  double distance = HUGE_VAL;
  u32 label = no_label;

  ASSAY_SHARED void offer(double other_distance, u32 other_label) {
    if (other_distance < distance || (other_distance == distance && other_label < label)) {
      distance = other_distance;
      label = other_label;
    }
  }
};

template <class T>
ASSAY_SHARED Nearest nearest(const T* x, const double* centroids, size_t k, size_t dims) {
  Nearest best;
  for (size_t c = 0; c < k; ++c) {
    best.offer(distance(x, centroids + (c * dims), dims), static_cast<u32>(c));
  }
  return best;
}

}  // namespace assay::kmeans
