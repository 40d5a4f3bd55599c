// The idea to be measured: give up on a centroid once its distance has passed the best so far.
#pragma once

#include <cmath>

#include "datasets/base/portable.hpp"

template <class T>
ASSAY_SHARED unsigned nearest(const T* point, const T* centroids, size_t k, size_t dims) {
  unsigned label = 0;
  T least = INFINITY;
  for (size_t c = 0; c < k; ++c) {
    T sum = 0;
    for (size_t j = 0; j < dims && sum < least; ++j) {
      const T difference = point[j] - centroids[(c * dims) + j];
      sum += difference * difference;
    }
    if (sum < least) {
      least = sum;
      label = static_cast<unsigned>(c);
    }
  }
  return label;
}
