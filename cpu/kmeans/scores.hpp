// Scores of a strip of points against a panel of centroids, from 16-bit copies.
//
// Each copy is scaled to one fixed norm, so a dot product is exact in 32 bits and runs at twice
// float32's rate on half its bytes. Points lie across the SIMD lanes, so finding each one's best
// score needs no shuffle, and neither a small k nor a small d wastes a lane.
#pragma once

#include <array>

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
template <class Vector>
struct Strip {
  Vector& operator[](size_t v) { return vectors[v]; }
  const Vector& operator[](size_t v) const { return vectors[v]; }
  Vector vectors[strip_vectors];
};
using StripFloats = Strip<cpu::Floats>;
using StripInts = Strip<cpu::Ints>;

struct Panel {
  const i32* words;    ///< For each centroid, its `pairs` pairs of coordinates.
  const float* steps;  ///< What one unit of each centroid's copy stands for.
  const float* half_norms;
  size_t size;  ///< A multiple of `group_size`.
  size_t pairs;
};

/// Writes each centroid's `scores`, and lowers `best` to the least of them. `points` holds the
/// strip's words, pair by pair.
inline void score_panel(const StripInts* points, const StripFloats& norms, const Panel& panel,
                        StripFloats* scores, StripFloats& best) {
  StripFloats least = best;
  StripFloats steps;  // NOLINT(*-member-init): filled on the next line
  for (size_t v = 0; v < strip_vectors; ++v) steps[v] = norms[v] * (1 / quantised_norm);
  const auto [words, centroid_steps, half_norms, size, pairs] = panel;
  for (size_t first = 0; first < size; first += group_size) {
    cpu::Ints sums[group_size][strip_vectors] = {};
    const i32* group = words + (first * pairs);
    size_t p = 0;
    do {  // NOLINT(*-do-while): with no path around the loop, the sums stay in registers
#pragma GCC unroll 4
      for (size_t c = 0; c < group_size; ++c) {
        const cpu::Ints word = cpu::Ints{} + group[(c * pairs) + p];
#pragma GCC unroll 4
        for (size_t v = 0; v < strip_vectors; ++v) {
          sums[c][v] = cpu::add_pair_products(sums[c][v], points[p][v], word);
        }
      }
    } while (++p < pairs);
#pragma GCC unroll 4
    for (size_t c = 0; c < group_size; ++c) {
      const float step = centroid_steps[first + c];
      const float half_norm = half_norms[first + c];
#pragma GCC unroll 4
      for (size_t v = 0; v < strip_vectors; ++v) {
        const cpu::Floats dot = __builtin_convertvector(sums[c][v], cpu::Floats) * steps[v];
        const cpu::Floats score = half_norm - (dot * step);
        scores[first + c][v] = score;
        least[v] = cpu::minimum(least[v], score);
      }
    }
  }
  best = least;
}

}  // namespace assay::kmeans
