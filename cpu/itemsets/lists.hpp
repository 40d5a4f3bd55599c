// Projecting a node of lists on one of its tails.
//
// The tail's baskets are first copied into one run, with a mark after each. The passes that follow
// are then flat loops, with no branch on a basket's length to mispredict.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "cpu/itemsets/node.hpp"

namespace assay::itemsets {

/// Lists are read and written in whole blocks of this many columns, and padded by as much.
inline constexpr size_t list_block = 16;

/// Makes room for lists of `volume` entries, and places each tail's slices.
inline void shape_lists(Node& node, size_t volume, int threads = 1) {
  node.words = 0;
  node.lists.room(volume + list_block, threads);
  u32* firsts = node.first_slices.room(node.tails + size_t{1});
  firsts[0] = 0;
  for (u32 j = 0; j < node.tails; ++j) firsts[j + 1] = firsts[j] + node.columns[j].support;
  node.slices.room(firsts[node.tails], threads);
}

/// Gives each tail of a finished list its slice, at `cursors`. To find all sets, the columns before
/// the tail are enough.
inline void index_list(const Node& node, Node::Slice list, Kind kind, u32* cursors) {
  const u32* columns = &node.lists[list.start];
  Node::Slice* slices = node.slices.data();
  for (u32 i = 0, tails = node.tails; i < list.size && columns[i] < tails; ++i) {
    slices[cursors[columns[i]]++] = {list.start, kind == Kind::all ? i : list.size};
  }
}

class ListProjector {
 public:
  /// No node has more than `width` columns.
  explicit ListProjector(size_t width)
      : counts_(width + 1), slots_(width + 1, no_item), words_(width + 1) {}

  /// Writes to `out`, in order, the columns below `end` that are frequent with `tail`.
  Counted* count(const Node& node, u32 tail, u32 end, u32 min_count, Counted* out) {
    mark_ = node.width;
    gather(node, tail);
    u32* counts = counts_.data();
    for (const u32 column : run_) ++counts[column];
    counts[tail] = counts[mark_] = 0;
    Counted* const begin = out;
    const auto take = [&](u32 column) {
      *out = counted(column, counts[column]);
      out += std::exchange(counts[column], 0) >= min_count ? 1 : 0;
    };
    if (end < 8 * run_.size()) {
      for (u32 column = 0; column < end; ++column) take(column);
    } else {
      std::ranges::for_each(run_, take);
      std::ranges::sort(begin, out, {}, column_in);
    }
    return out;
  }

  /// Gives `child` the `kept` columns, of the baskets last counted. For lists they must ascend.
  void project(const Counted* kept, Node& child, bool as_bitmaps, size_t volume, Kind kind) {
    if (as_bitmaps) {
      fill_bitmaps(kept, child);
      return;
    }
    for (u32 j = 0; j < child.width; ++j) slots_[column_in(kept[j])] = j;
    fill_lists(child, volume, kind);
    for (u32 j = 0; j < child.width; ++j) slots_[column_in(kept[j])] = no_item;
  }

 private:
  void gather(const Node& node, u32 tail) {
    constexpr size_t ahead = 24;
    const std::span slices(&node.slices[node.first_slices[tail]], node.columns[tail].support);
    size_t size = slices.size();
    for (const Node::Slice slice : slices) size += slice.size;
    u32* out = copy_.room(size + list_block);
    const u32* lists = node.lists.data();
    const u32 mark = mark_;
    for (size_t i = 0; i < slices.size(); ++i) {
      const Node::Slice later = slices[lesser(i + ahead, slices.size() - 1)];
      __builtin_prefetch(lists + later.start);
      __builtin_prefetch(lists + later.start + greater<u32>(later.size / 2, list_block - 1));
      __builtin_prefetch(lists + later.start + later.size);
      const Node::Slice slice = slices[i];
      std::memcpy(out, lists + slice.start, list_block * sizeof(u32));
      for (size_t at = list_block; at < slice.size; at += list_block) {
        std::memcpy(out + at, lists + slice.start + at, list_block * sizeof(u32));
      }
      out += slice.size;
      *out = mark;
      out += slice.size > 0 ? 1 : 0;
    }
    run_ = {copy_.data(), out};
  }

  /// Sets bits in a word for every column, and after each 64 baskets takes those that are kept.
  void fill_bitmaps(const Counted* kept, Node& child) {
    u64* __restrict out = child.shape_bitmaps(ceil_div(child.support, 64));
    u64* __restrict words = words_.data();
    const u32 mark = mark_;
    const u32 width = child.width;
    for (u32 j = 0; j < width; ++j) words[column_in(kept[j])] = 0;
    child.words = 0;
    for (auto at = run_.begin(), end = run_.end(); at != end; ++child.words, out += child.stride) {
      for (u64 bit = 1; bit != 0 && at != end; ++at) {
        words[*at] |= bit;
        bit <<= *at == mark ? 1 : 0;
      }
      for (u32 j = 0; j < width; ++j) out[j] = std::exchange(words[column_in(kept[j])], 0);
    }
  }

  void fill_lists(Node& child, size_t volume, Kind kind) {
    shape_lists(child, volume);
    u32* cursors = cursors_.room(child.tails);
    std::copy_n(child.first_slices.data(), child.tails, cursors);
    u32* lists = child.lists.data();
    u32 start = 0;
    u32 end = 0;
    for (const u32 column : run_) {
      lists[end] = slots_[column];
      end += lists[end] != no_item ? 1 : 0;
      if (column != mark_) continue;
      index_list(child, {start, end - start}, kind, cursors);
      start = end;
    }
  }

  std::vector<u32> counts_;  ///< Zero between calls.
  std::vector<u32> slots_;   ///< `no_item` between calls.
  std::vector<u64> words_;
  cpu::Scratch<u32> copy_;
  cpu::Scratch<u32> cursors_;
  std::span<const u32> run_;
  u32 mark_ = 0;
};

}  // namespace assay::itemsets
