// Scores of a strip of points against a panel of centroids, from 16-bit copies.
//
// Each copy is scaled to one fixed norm, so a dot product is exact in 32 bits and runs at twice
// float32's rate on half its bytes. Points lie across the SIMD lanes, so finding each one's best
// score needs no shuffle, and neither a small k nor a small d wastes a lane.
#pragma once

#include "algorithms/kmeans/filter.hpp"
#include "cpu/simd.hpp"

namespace assay::kmeans {

inline constexpr float quantised_norm = 32000;

inline constexpr size_t strip_vectors = cpu::lanes == 16 ? 4 : 2;
inline constexpr size_t strip_rows = strip_vectors * cpu::lanes;
/// Centroids whose sums stay in registers together.
inline constexpr size_t group_size = 4;
/// Centroids whose scores stay in the first-level cache together.
inline constexpr size_t panel_size = 64;

/// One value for each point of a strip.
template <class Vector, class Scalar>
struct Strip {
  Vector& operator[](size_t v) { return vectors[v]; }
  const Vector& operator[](size_t v) const { return vectors[v]; }
  auto& row(size_t i) { return reinterpret_cast<Scalar*>(vectors)[i]; }
  [[nodiscard]] auto row(size_t i) const { return reinterpret_cast<const Scalar*>(vectors)[i]; }
  Vector vectors[strip_vectors];
};
using StripFloats = Strip<cpu::Floats, float>;
using StripInts = Strip<cpu::Ints, i32>;

struct Panel {
  const i32* words;    ///< For each centroid, its `pairs` pairs of coordinates.
  const float* steps;  ///< What one unit of each centroid's copy stands for.
  const float* half_norms;
  size_t size;  ///< A multiple of `group_size`.
  size_t pairs;
};

inline cpu::Floats score_of(cpu::Ints dot, cpu::Floats point_steps, float step, float half_norm) {
  return half_norm - (__builtin_convertvector(dot, cpu::Floats) * point_steps * step);
}

/// Writes each centroid's `scores`, and returns the least. `points` holds the words of each of the
/// strip's vectors in turn, and `steps` what one unit of each point's copy stands for.
inline StripFloats score_panel(const cpu::Ints* points, const StripFloats steps, const Panel& panel,
                               StripFloats* scores) {
  StripFloats least;  // NOLINT(*-member-init): filled on the next line
  for (cpu::Floats& vector : least.vectors) vector = splat<cpu::Floats>(never_score);
  // The next strip is fetched evenly over this one's work.
  const auto* ahead = reinterpret_cast<const char*>(points + (strip_vectors * panel.pairs));
  const size_t stride = sizeof(StripInts) * group_size / panel.size;
  const auto [words, centroid_steps, half_norms, size, pairs] = panel;
  for (size_t first = 0; first < size; first += group_size) {
    cpu::Ints sums[group_size][strip_vectors] = {};
    const i32* group = words + (first * pairs);
    size_t p = 0;
    do {  // NOLINT(*-do-while): with no path around the loop, the sums stay in registers
      __builtin_prefetch(ahead, 0, 2);
      ahead += stride;
#pragma GCC unroll 4
      for (size_t c = 0; c < group_size; ++c) {
        const auto word = splat<cpu::Ints>(group[(c * pairs) + p]);
#pragma GCC unroll 4
        for (size_t v = 0; v < strip_vectors; ++v) {
          sums[c][v] = cpu::add_pair_products(sums[c][v], points[(v * pairs) + p], word);
        }
      }
    } while (++p < pairs);
#pragma GCC unroll 4
    for (size_t v = 0; v < strip_vectors; ++v) {
      cpu::Floats own[group_size];
#pragma GCC unroll 4
      for (size_t c = 0; c < group_size; ++c) {
        own[c] = score_of(sums[c][v], steps[v], centroid_steps[first + c], half_norms[first + c]);
        scores[first + c][v] = own[c];
      }
      static_assert(group_size == 4);
      least[v] = cpu::minimum(
          least[v], cpu::minimum(cpu::minimum(own[0], own[1]), cpu::minimum(own[2], own[3])));
    }
  }
  return least;
}

}  // namespace assay::kmeans
