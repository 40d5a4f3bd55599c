// What makes a low-precision filter exact. docs/kmeans.md derives the bound.
//
// A filter scores centroid c for point x as |c|^2 / 2 - x.c, on centred and scaled copies. The
// float64 winner always scores within `margin` of any other centroid's score, so only centroids
// that close to the best need a float64 distance.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "algorithms/kmeans/problem.hpp"
#include "datasets/base/random.hpp"

namespace assay::kmeans {

/// The norm, after scaling, past which a filter holds no copy. Such a centroid scores
/// `never_score`, and such a point is compared with every centroid in float64.
inline constexpr float far_norm = 0x1p15F;
inline constexpr float never_score = 0x1p100F;

/// Filters see (value - `centre`) x `scale`. Any frame gives the same labels; a good one gives
/// few rechecks.
template <class T>
struct Frame {
  std::vector<T> centre;
  T scale = 1;  ///< A power of two.
};

template <class T, class Value>
ASSAY_SHARED float framed(Value value, T centre, T scale) {
  return static_cast<float>((value - centre) * scale);
}

/// Centres on a sample's medians, and scales its median norm to about 16: outliers move neither.
template <class T>
Frame<T> choose_frame(const Input<T>& input, [[maybe_unused]] int threads) {
  const size_t count = std::clamp<size_t>(input.n / 128, 15, 255);
  const Random random(0, 0);
  std::vector<const T*> rows(count);
  for (size_t i = 0; i < count; ++i)
    rows[i] = input.points + (random.below(i, input.n) * input.dims);
  const auto median = [](auto& values) {
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  };

  Frame<T> frame{std::vector<T>(input.dims)};
  std::vector<T> column(count);
#pragma omp parallel for firstprivate(column) num_threads(threads) if (input.dims >= 64)
  for (size_t j = 0; j < input.dims; ++j) {
    for (size_t i = 0; i < count; ++i) column[i] = rows[i][j];
    frame.centre[j] = median(column);
  }
  std::vector<double> squares;
  for (const T* row : rows) {
    double sum = 0;
    for (size_t j = 0; j < input.dims; ++j) {
      const double offset = static_cast<double>(row[j]) - frame.centre[j];
      sum += offset * offset;
    }
    if (sum > 0) squares.push_back(sum);
  }
  if (squares.empty()) return frame;
  // Larger scales would tell apart what float64's own squares cannot.
  constexpr int most = sizeof(T) == 4 ? 120 : 470;
  frame.scale = std::ldexp(T{1}, std::clamp(4 - (std::ilogb(median(squares)) / 2), -most, most));
  return frame;
}

/// A square root to within 2^-21, which on a GPU is one instruction.
ASSAY_SHARED float rough_root(float value) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return std::sqrt(value);
#endif
}

/// How far a filter's scores can be from the truth.
class ScoreBound {
 public:
  ScoreBound() = default;

  /// A copy of a vector v is within `relative` x |v| + `absolute` of v. The arithmetic on the
  /// copies errs by at most `arithmetic` x (|x| |c| + |c|^2 / 2).
  ScoreBound(size_t dims, double relative, double absolute, double arithmetic)
      : relative_(static_cast<float>(relative)),
        absolute_(static_cast<float>(absolute)),
        arithmetic_(static_cast<float>(arithmetic)),
        definition_(static_cast<float>(dims + 4) * 0x1p-53F) {
    // Norms are summed in float32.
    const double norm_error = static_cast<double>(dims + 16) * 0x1p-23;
    const double root = std::sqrt(2 * ((2 * relative) + arithmetic + norm_error));
    stretch_ = root < 0.9 ? static_cast<float>((1 + root) / (1 - root)) : never_score;
    pad_ = static_cast<float>(4 * absolute / root);
    safety_ = static_cast<float>(2 * (1 + norm_error + 0x1p-10));
  }

  /// The most that a copy of a vector of this norm can be off.
  [[nodiscard]] ASSAY_SHARED float copy_error(float norm) const {
    return (relative_ * norm) + absolute_;
  }

  /// For a point of norm `norm`, whose copy is off by `error`, and to which some centroid gave
  /// `score`: the winner's norm is at most this. Past `far_norm`, the filter says nothing.
  [[nodiscard]] ASSAY_SHARED float reach(float norm, float score) const {
    return (norm + rough_root(greater((norm * norm) + (2 * score), 0.0F)) + pad_) * stretch_;
  }

  /// The winner scores at most `score` plus this, where `centroid_norm` bounds the norms of both:
  /// the lesser of `reach` and the largest centroid's. `centroid_error` bounds their copies'
  /// errors.
  [[nodiscard]] ASSAY_SHARED float margin(float norm, float error, float centroid_norm,
                                          float centroid_error) const {
    const float span = norm + centroid_norm;
    return safety_ * ((error * centroid_norm) + ((norm + error) * centroid_error) +
                      (arithmetic_ * centroid_norm * (norm + (0.5F * centroid_norm))) +
                      (definition_ * span * span) + 0x1p-100F);
  }

  /// The highest score that the winner can have, for a filter that does not measure its errors.
  [[nodiscard]] ASSAY_SHARED float threshold(float norm, float score, float largest_norm) const {
    const float centroid_norm = lesser(reach(norm, score), largest_norm);
    return score + margin(norm, copy_error(norm), centroid_norm, copy_error(centroid_norm));
  }

 private:
  float relative_ = 0;
  float absolute_ = 0;
  float arithmetic_ = 0;
  float definition_ = 0;  ///< The rounding of the float64 distances themselves.
  float stretch_ = 0;
  float pad_ = 0;
  float safety_ = 0;
};

/// Sums over a centroid's dimensions.
struct CentroidTotals {
  double square = 0;  ///< Its squared norm in the frame.
  u64 hash = 0;       ///< Of equal centroids only the first can win, so filters leave out the rest.
};

/// Over dimensions `first`, `first` + `stride` and so on.
template <class T>
ASSAY_SHARED CentroidTotals totals_of(const double* centroid, const T* centre, T scale, size_t dims,
                                      size_t first, size_t stride) {
  double square = 0;
  u64 hash = 0;
#ifndef __CUDA_ARCH__
#pragma omp simd reduction(+ : square, hash)
#endif
  for (size_t j = first; j < dims; j += stride) {
    const double value = (centroid[j] - centre[j]) * scale;
    square += value * value;
    hash += mix(bits_as<u64>(centroid[j]) + (j * 0x9e3779b97f4a7c15ULL));
  }
  return {square, hash};
}

}  // namespace assay::kmeans
