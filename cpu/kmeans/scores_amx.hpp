// The same scores as scores.hpp, from AMX's 8-bit tiles.
//
// A 16-bit product is four products of high and low bytes, and AMX does those sixteen times as fast
// as VNNI does one. The dot products are the same integers, so the error bound is unchanged.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "cpu/kmeans/scores.hpp"

namespace assay::kmeans::amx {

/// A tile holds 16 centroids or points, by 64 dimensions.
inline constexpr size_t tile_rows = 16;
inline constexpr size_t chunk_pairs = 32;

/// In each chunk of a copy's words, puts the 64 high bytes before the 64 low ones.
inline void split_bytes(i32* words, size_t pairs) {
  for (size_t first = 0; first < pairs; first += chunk_pairs) {
    std::array<u16, 2 * chunk_pairs> values{};
    std::memcpy(values.data(), words + first, sizeof values);
    auto* bytes = reinterpret_cast<u8*>(words + first);
    for (size_t j = 0; j < values.size(); ++j) {
      bytes[j] = static_cast<u8>(values[j] >> 8);
      bytes[values.size() + j] = static_cast<u8>(values[j]);
    }
  }
}

/// Stores a centroid's split `words` among those of `all`, so that each tile is one run of memory.
inline void store_centroid(const i32* words, size_t pairs, size_t place, i32* all) {
  constexpr size_t run = chunk_pairs / 2;
  i32* first = all + ((place - (place % tile_rows)) * pairs) + (place % tile_rows * run);
  for (size_t p = 0; p < pairs; p += run)
    std::memcpy(first + (p * tile_rows), words + p, run * sizeof(i32));
}

#ifdef __AMX_INT8__

/// Whether tiles pay for this shape, and the kernel lets this process use them.
inline bool suits(size_t dims, size_t k) {
  constexpr int request_permission = 0x1023;
  constexpr int tile_data = 18;
  return dims >= 96 && k > 32 && syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}

/// Each thread calls this before `score_panel`.
inline void configure() {
  alignas(64) std::array<u8, 64> shapes{1};
  for (size_t tile = 0; tile < 8; ++tile) {
    shapes[16 + (2 * tile)] = 64;
    shapes[48 + tile] = tile_rows;
  }
  asm volatile("ldtilecfg %0" ::"m"(shapes));
}

/// Of 16 centroids by 16 points: the sums of high by high bytes, of mixed, and of low by low.
using Sums = cpu::Ints[3][tile_rows];

inline void multiply(const i32* centroids, const cpu::Ints* points, size_t pairs, Sums& sums) {
  constexpr size_t row_bytes = sizeof(cpu::Ints);
  constexpr size_t half = chunk_pairs / 2;
  asm volatile("" ::: "memory");  // The intrinsics do not say that they read memory.
  _tile_zero(0);
  _tile_zero(1);
  _tile_zero(2);
  for (size_t p = 0; p < pairs; p += chunk_pairs) {
    _tile_stream_loadd(4, centroids + (p * tile_rows), row_bytes);
    _tile_loadd(6, points + p, row_bytes);
    _tile_dpbssd(0, 4, 6);
    _tile_stream_loadd(5, centroids + ((p + half) * tile_rows), row_bytes);
    _tile_dpbusd(1, 5, 6);
    _tile_loadd(7, points + p + half, row_bytes);
    _tile_dpbsud(1, 4, 7);
    _tile_dpbuud(2, 5, 7);
  }
  _tile_stored(0, sums[0], sizeof(cpu::Ints));
  _tile_stored(1, sums[1], sizeof(cpu::Ints));
  _tile_stored(2, sums[2], sizeof(cpu::Ints));
}

inline StripFloats score_panel(const cpu::Ints* points, const StripFloats steps, const Panel& panel,
                               StripFloats* scores) {
  StripFloats least{};
  Sums sums[panel_size / tile_rows];
  for (size_t v = 0; v < strip_vectors; ++v) {
    for (size_t first = 0; first < panel.size; first += tile_rows) {
      multiply(panel.words + (first * panel.pairs), points + (v * panel.pairs), panel.pairs,
               sums[first / tile_rows]);
    }
    auto low = splat<cpu::Floats>(never_score);
    for (size_t c = 0; c < panel.size; ++c) {
      const auto part = [&](size_t index) {
        return cpu::Words(sums[c / tile_rows][index][c % tile_rows]);
      };
      const auto dot = cpu::Ints((part(0) << 16) + (part(1) << 8) + part(2));
      const cpu::Floats score = score_of(dot, steps[v], panel.steps[c], panel.half_norms[c]);
      scores[c][v] = score;
      low = cpu::minimum(low, score);
    }
    least[v] = low;
  }
  return least;
}

#else

inline bool suits(size_t /*dims*/, size_t /*k*/) { return false; }
inline void configure() {}
using kmeans::score_panel;

#endif

}  // namespace assay::kmeans::amx
