#pragma once

#include "algorithms/itemsets/tally.hpp"
#include "cpu/buffer.hpp"
#include "cpu/itemsets/bits.hpp"

namespace assay::itemsets {

/// A column of a node, with its support among some of the node's baskets. They sort by support.
using Counted = u64;
inline Counted counted(u32 column, u32 support) { return (u64{support} << 32) | column; }
inline u32 column_in(Counted value) { return static_cast<u32>(value); }
inline u32 support_in(Counted value) { return static_cast<u32>(value >> 32); }

/// A family of sets, and its baskets cut down to the items that are frequent among them.
///
/// The first columns are the tails, which the search may add; below a tail it may add only earlier
/// ones. The others are there to show that a set is not closed or not maximal.
struct Node {
  struct Column {
    u32 item;
    u32 support;
  };

  Stem stem;
  u32 support = 0;
  u32 tails = 0;
  u32 width = 0;  ///< Of all the columns.
  cpu::Scratch<Column> columns;

  // Dense baskets are bitmaps, stored word by word, so that a vector holds several columns.
  size_t words = 0;  ///< 0 for a node of lists.
  size_t stride = 0;
  cpu::Scratch<u64> bits;

  // Sparse ones are lists of descending columns, each ended by a mark, which is `width`. For each
  // tail, a slice of each list that has it: a position from which to read to the mark.
  cpu::Scratch<cpu::Ints> lists;
  cpu::Scratch<u32> slices;
  cpu::Scratch<u32> first_slices;

  /// Makes room for up to `most_words`, for one more, and for a column past the last.
  u64* shape_bitmaps(size_t most_words, int threads = 1) {
    stride = round_up(width + 1, long_lanes);
    return bits.room((most_words + 1) * stride, threads);
  }

  /// Whether bitmaps would count its pairs sooner than lists of `volume` entries in all. The costs
  /// are rough cycles.
  [[nodiscard]] bool suits_bitmaps(size_t volume, Kind kind) const {
    constexpr double cached_bytes = 4e6;
    const double share = kind == Kind::all ? 0.5 : static_cast<double>(tails) / width;
    const auto length = static_cast<double>(ceil_div(support, 64));
    const auto entries = static_cast<double>(volume);
    const double word_cost = length * width * 8 > cached_bytes ? 6 : 1.0 / long_lanes;
    const double as_bitmaps = share * width * width * lesser(length, entries / width) * word_cost;
    return as_bitmaps <
           (share * 6 * entries * entries / support) + (20 * entries) + (100.0 * tails);
  }
};

}  // namespace assay::itemsets
