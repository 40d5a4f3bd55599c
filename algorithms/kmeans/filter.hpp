// What makes a low-precision filter exact. docs/kmeans.md derives the bound.
//
// A filter scores centroid c for point x as |c|^2 / 2 - x.c, on centred and scaled copies. The
// float64 winner always scores within a margin of any other centroid's score, so only centroids
// that close to the best need a float64 distance.
#pragma once

#include <cmath>

#include "algorithms/kmeans/problem.hpp"
#include "datasets/base/random.hpp"

namespace assay::kmeans {

/// The norm, after scaling, past which a filter holds no copy. Such a centroid scores
/// `never_score`, and such a point is compared with every centroid in float64.
inline constexpr float far_norm = 0x1p15F;
inline constexpr float never_score = 0x1p100F;

/// A coordinate as filters see it; see `Frame`.
template <class T, class Value>
ASSAY_SHARED float framed(Value value, T centre, T scale) {
  return static_cast<float>((value - centre) * scale);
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

/// How far a vector's copy can be from the vector: `relative` x its norm + `absolute`.
struct CopyError {
  float relative = 0;
  float absolute = 0;

  [[nodiscard]] ASSAY_SHARED float at(float norm) const { return (relative * norm) + absolute; }
};

/// What a filter knows of a set of centroids as a whole, far ones aside.
struct CentroidLimits {
  float largest_norm = 0;
  CopyError error;
};

/// How far a filter's scores can be from the truth.
class ScoreBound {
 public:
  ScoreBound() = default;

  /// `copy` holds for any point or centroid. The arithmetic on the copies errs by at most
  /// `arithmetic` x (|x| |c| + |c|^2 / 2) + `floor`.
  ScoreBound(size_t dims, CopyError copy, double arithmetic, double floor) : copy_(copy) {
    const double norm_error = static_cast<double>(dims + 16) * 0x1p-23;  // They are float32 sums.
    const double root = std::sqrt(2 * ((2 * copy.relative) + arithmetic + norm_error));
    stretch_ = root < 0.9 ? static_cast<float>((1 + root) / (1 - root)) : 0x1p60F;
    pad_ = static_cast<float>((4 * copy.absolute / root) + std::sqrt(2 * floor));
    safety_ = static_cast<float>(1 + norm_error + 0x1p-10);
    arithmetic_ = static_cast<float>(arithmetic);
    definition_ = static_cast<float>(dims + 4) * 0x1p-52F;
    floor_ = static_cast<float>(floor);
  }

  [[nodiscard]] ASSAY_SHARED const CopyError& copy() const { return copy_; }

  /// For a point of norm `norm`, to which some centroid gave `score`: that centroid's norm and the
  /// winner's are at most this. From `far_norm` on, the filter says nothing.
  [[nodiscard]] ASSAY_SHARED float reach(float norm, float score) const {
    return (rough_root(greater((norm * norm) + (2 * score), 0.0F)) + (norm + pad_)) * stretch_;
  }

  /// How far off that centroid's score and the winner's can be, if they are among `centroids`, for
  /// a point whose copy is off by `error`. It is a quadratic in the centroid's norm.
  [[nodiscard]] ASSAY_SHARED float slack(float norm, float error, float score,
                                         const CentroidLimits& centroids) const {
    const float copied = norm + error;
    const float square = (0.5F * arithmetic_) + definition_;
    const float linear = error + (copied * centroids.error.relative) + (arithmetic_ * norm);
    const float fixed = (copied * centroids.error.absolute) + (definition_ * norm * norm) + floor_;
    const float size = lesser(reach(norm, score), centroids.largest_norm);
    return safety_ * ((((square * size) + linear) * size) + fixed);
  }

 private:
  CopyError copy_;
  float arithmetic_ = 0;
  float floor_ = 0;
  float definition_ = 0;  ///< The rounding of the float64 distances themselves.
  float stretch_ = 0;
  float pad_ = 0;
  float safety_ = 0;
};

/// What a point has learnt from the tiles of centroids so far. Centroids come in order of norm, so
/// that a few large ones do not widen the slack for all.
/// `Value` is a float, or a vector with a lane for each point.
template <class Value>
struct Standing {
  Value best = splat<Value>(never_score);  ///< The least score.
  Value ceiling = best;                    ///< The winner's true score is below this.
  Value bottom = best;                     ///< No true score that matters has been below this.

  /// What to do with a tile.
  struct Ruling {
    Value limit;                          ///< Its candidates are those that score below this.
    decltype(Value{} < Value{}) earlier;  ///< Whether the candidates of earlier tiles still stand.
  };

  ASSAY_SHARED Ruling take(Value least, Value slack) {
    best = lesser(best, least);
    ceiling = lesser(ceiling, least + slack);
    const Ruling ruling{ceiling + slack, bottom < ceiling};
    bottom = lesser(bottom, least - slack);
    return ruling;
  }
};

/// Sums over a centroid's dimensions.
struct alignas(16) CentroidTotals {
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
