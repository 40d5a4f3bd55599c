// Projecting a node of bitmaps on one of its tails.
//
// A vector holds one word of several columns, so a support needs no sum across lanes, and a node of
// one word is as efficient as one of thousands. Words in which the tail has no bit are skipped.
#pragma once

#include <algorithm>

#include "cpu/itemsets/node.hpp"

namespace assay::itemsets {

class BitmapProjector {
 public:
  /// Writes to `out`, in order, the columns below `end` that are frequent with `tail`.
  Counted* count(const Node& node, u32 tail, u32 end, u32 min_count, Counted* out) {
    Word* live = live_.room(node.words + 1);
    const u64* row = node.bits.data();
    size_t size = 0;
    for (size_t w = 0, words = node.words, stride = node.stride; w < words; ++w, row += stride) {
      live[size] = {row, row[tail]};
      size += row[tail] != 0 ? 1 : 0;
    }
    size_ = size;
    size_t first = 0;
    for (; first + (3 * long_lanes) < end; first += 4 * long_lanes) {
      out = count_block<4>(first, tail, end, min_count, out);
    }
    for (; first < end; first += long_lanes) out = count_block<1>(first, tail, end, min_count, out);
    return out;
  }

  /// Gives `child` the `kept` columns, of the baskets last counted.
  void project(const Counted* kept, Node& child) const {
    const size_t width = child.width;
    u64* __restrict out = child.shape_bitmaps(size_);
    const size_t stride = child.stride;
    const std::span live(live_.data(), size_);
    const size_t packed = ceil_div(child.support, 64);
    if (packed * (child.tails > 3 ? 5 : 12) > size_ * 4) {  // Packing would not repay its cost.
      child.words = size_;
      for (const auto [row, mask] : live) {
        for (size_t j = 0; j < width; ++j) out[j] = row[column_in(kept[j])] & mask;
        out += stride;
      }
      return;
    }
    child.words = packed;
    std::fill_n(out, stride, 0);
    u32 filled = 0;
    for (const auto [row, mask] : live) {
      for (size_t j = 0; j < width; ++j) {
        const u64 bits = extract_bits(row[column_in(kept[j])], mask);
        out[j] |= bits << filled;
        out[stride + j] = bits >> 1 >> (63 - filled);
      }
      filled += bit_count(mask);
      out += filled / 64 * stride;
      filled %= 64;
    }
  }

 private:
  struct Word {
    const u64* row;
    u64 mask;  ///< The tail's bits.
  };

  template <size_t Vectors>
  Counted* count_block(size_t first, u32 tail, u32 end, u32 min_count, Counted* out) const {
    Longs sums[Vectors] = {};
    for (const auto [row, mask] : std::span(live_.data(), size_)) {
#pragma GCC unroll 4
      for (size_t v = 0; v < Vectors; ++v) {
        sums[v] += bit_counts(cpu::load<Longs>(row + first + (v * long_lanes)) & mask);
      }
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < Vectors; ++v) {
      const Longs columns = lane_numbers + (first + (v * long_lanes));
      const Longs all =
          sums[v];  // nvcc 13 fails on a choice of vectors whose type is a template's.
      const Longs sum = columns < end && columns != tail ? all : Longs{};
      out = append_from(out, (sum << 32) | columns, counted(0, min_count));
    }
    return out;
  }

  cpu::Scratch<Word> live_;
  size_t size_ = 0;
};

}  // namespace assay::itemsets
