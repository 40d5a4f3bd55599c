// The definition of "nearest": every backend and the reference get these same bits.
#pragma once

#include <cmath>

#include "algorithms/kmeans/problem.hpp"

namespace assay::kmeans {

/// Dimensions are summed in interleaved lanes, so that SIMD registers or GPU threads can share a
/// distance without changing its order.
inline constexpr size_t distance_lanes = 8;
/// From `wide_dims` dimensions on, there are more lanes.
inline constexpr size_t wide_lanes = 32;
inline constexpr size_t wide_dims = 256;

ASSAY_SHARED double add_square(double sum, double x, double c) {
  const double difference = x - c;
  return std::fma(difference, difference, sum);
}

/// Adds dimensions `first` and on, in order.
template <class T>
ASSAY_SHARED double add_tail(double sum, const T* x, const double* c, size_t first, size_t dims) {
  for (size_t j = first; j < dims; ++j) sum = add_square(sum, x[j], c[j]);
  return sum;
}

/// Each whole set of lanes, then the lanes folded by halves, then the dimensions left over.
template <size_t Lanes, class T>
ASSAY_SHARED double distance_in_lanes(const T* x, const double* c, size_t dims) {
  double lane[Lanes] = {};
  const size_t whole = dims - (dims % Lanes);
  for (size_t j = 0; j < whole; j += Lanes) {
    ASSAY_SIMD
    for (size_t l = 0; l < Lanes; ++l) lane[l] = add_square(lane[l], x[j + l], c[j + l]);
  }
  const auto fold = [&](size_t half) {
    for (size_t l = 0; l < half && half < Lanes; ++l) lane[l] += lane[l + half];
  };
  static_assert(Lanes <= 32);
  fold(16), fold(8), fold(4), fold(2), fold(1);
  return add_tail(lane[0], x, c, whole, dims);
}

/// The squared distance.
template <class T>
ASSAY_SHARED double distance(const T* x, const double* c, size_t dims) {
  if (dims < distance_lanes) return add_tail(0.0, x, c, 0, dims);
  if (dims < wide_dims) return distance_in_lanes<distance_lanes>(x, c, dims);
  return distance_in_lanes<wide_lanes>(x, c, dims);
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
