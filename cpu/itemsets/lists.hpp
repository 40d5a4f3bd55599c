// Projecting a node of lists on one of its tails.
//
// The tail's lists are first copied into one run. The passes that follow are then flat loops, with
// no branch on a list's length to mispredict.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "cpu/itemsets/node.hpp"

namespace assay::itemsets {

/// Calls `body` with a value of the narrowest type for the entries of lists below a root.
template <class Body>
void with_entry_type(size_t root_width, Body body) {
  if (root_width <= 0xffff) {
    body(u16{});
  } else {
    body(u32{});
  }
}

/// Makes room for the lists of `volume` entries, and places each tail's slices.
template <class Entry>
Entry* shape_lists(Node& node, size_t volume, int threads = 1) {
  node.words = 0;
  node.lists.room(ceil_div((volume + node.support) * sizeof(Entry), sizeof(cpu::Ints)) + 2,
                  threads);
  u32* firsts = node.first_slices.room(node.tails + size_t{1});
  firsts[0] = 0;
  for (u32 j = 0; j < node.tails; ++j) firsts[j + 1] = firsts[j] + node.columns[j].support;
  node.slices.room(firsts[node.tails], threads);
  return reinterpret_cast<Entry*>(node.lists.data());
}

/// Marks the end of a list, and gives each of its tails a slice, at `cursors`. To find all sets,
/// the columns after the tail are enough.
template <class Entry>
void close_list(const Node& node, Entry* lists, u32 start, u32 end, Kind kind, u32* cursors) {
  lists[end] = static_cast<Entry>(node.width);
  u32* slices = node.slices.data();
  for (u32 at = end, tails = node.tails; at > start && lists[at - 1] < tails; --at) {
    slices[cursors[lists[at - 1]]++] = kind == Kind::all ? at : start;
  }
}

class ListProjector {
 public:
  explicit ListProjector(size_t root_width)
      : root_width_(root_width),
        counts_(root_width + 1),
        slots_(root_width + 1, no_item),
        words_(root_width + 1) {}

  /// Writes to `out`, in order, the columns below `end` that are frequent with `tail`.
  Counted* count(const Node& node, u32 tail, u32 end, u32 min_count, Counted* out) {
    mark_ = node.width;
    with_entry_type(root_width_, [&]<class Entry>(Entry) {
      gather<Entry>(node, tail);
      out = count_run<Entry>(tail, end, min_count, out);
    });
    return out;
  }

  /// Gives `child` the `kept` columns, of the baskets last counted. For lists they must ascend.
  void project(const Counted* kept, Node& child, bool as_bitmaps, size_t volume, Kind kind) {
    with_entry_type(root_width_, [&]<class Entry>(Entry) {
      if (as_bitmaps) {
        fill_bitmaps<Entry>(kept, child);
      } else {
        fill_lists<Entry>(kept, child, volume, kind);
      }
    });
  }

 private:
  template <class Entry>
  [[nodiscard]] std::span<const Entry> run() const {
    return {reinterpret_cast<const Entry*>(copy_.data()), copied_bytes_ / sizeof(Entry)};
  }

  /// Copies a vector at a time, up to each mark. A slice that is only a mark is left out.
  template <class Entry>
  void gather(const Node& node, u32 tail) {
    constexpr size_t ahead = 24;
    constexpr size_t block = sizeof(cpu::Ints);
    const std::span slices(&node.slices[node.first_slices[tail]], node.columns[tail].support);
    const auto* lists = reinterpret_cast<const Entry*>(node.lists.data());
    const size_t longest = (size_t{node.width} * sizeof(Entry)) + (2 * block);
    const auto mark = static_cast<Entry>(mark_);
    size_t size = 0;
    for (size_t i = 0; i < slices.size(); ++i) {
      const Entry* later = lists + slices[lesser(i + ahead, slices.size() - 1)];
      __builtin_prefetch(later);
      __builtin_prefetch(later + (63 / sizeof(Entry)));
      if (size + longest > copy_.size() * block) copy_.enlarge(ceil_div(size + longest, block));
      char* out = reinterpret_cast<char*>(copy_.data()) + size;
      const auto* from = reinterpret_cast<const char*>(lists + slices[i]);
      size_t at = 0;
      u64 marks = 0;
      for (; marks == 0; at += block) {
        const auto entries = cpu::load<cpu::Ints>(from + at);
        std::memcpy(out + at, &entries, block);
        marks = bytes_equal_to(entries, mark);
      }
      at += static_cast<size_t>(__builtin_ctzll(marks)) - block;
      size += at == 0 ? 0 : at + sizeof(Entry);
    }
    copied_bytes_ = size;
  }

  template <class Entry>
  Counted* count_run(u32 tail, u32 end, u32 min_count, Counted* out) {
    u32* counts = counts_.data();
#pragma GCC unroll 4
    for (const Entry column : run<Entry>()) ++counts[column];
    counts[tail] = counts[mark_] = 0;
    Counted* const begin = out;
    const auto take = [&](u32 column) {
      *out = counted(column, counts[column]);
      out += std::exchange(counts[column], 0) >= min_count ? 1 : 0;
    };
    if (end < 8 * run<Entry>().size()) {
      for (u32 column = 0; column < end; ++column) take(column);
    } else {
      std::ranges::for_each(run<Entry>(), take);
      std::ranges::sort(begin, out, {}, column_in);
    }
    return out;
  }

  /// Sets bits in a word for every column, and after each 64 baskets takes those that are kept.
  template <class Entry>
  void fill_bitmaps(const Counted* kept, Node& child) {
    u64* __restrict out = child.shape_bitmaps(ceil_div(child.support, 64));
    u64* __restrict words = words_.data();
    const u32 mark = mark_;
    const u32 width = child.width;
    const std::span<const Entry> entries = run<Entry>();
    for (u32 j = 0; j < width; ++j) words[column_in(kept[j])] = 0;
    child.words = 0;
    for (auto at = entries.begin(); at != entries.end(); ++child.words, out += child.stride) {
      for (u64 bit = 1; bit != 0 && at != entries.end(); ++at) {
        words[*at] |= bit;
        bit <<= *at == mark ? 1 : 0;
      }
      for (u32 j = 0; j < width; ++j) out[j] = std::exchange(words[column_in(kept[j])], 0);
    }
  }

  template <class Entry>
  void fill_lists(const Counted* kept, Node& child, size_t volume, Kind kind) {
    auto* lists = shape_lists<Entry>(child, volume);
    u32* cursors = cursors_.room(child.tails);
    std::copy_n(child.first_slices.data(), child.tails, cursors);
    for (u32 j = 0; j < child.width; ++j) slots_[column_in(kept[j])] = j;
    u32 start = 0;
    u32 end = 0;
    for (const Entry column : run<Entry>()) {
      const u32 slot = slots_[column];
      lists[end] = static_cast<Entry>(slot);
      end += slot != no_item ? 1 : 0;
      if (column != mark_) continue;
      close_list(child, lists, start, end, kind, cursors);
      start = ++end;
    }
    for (u32 j = 0; j < child.width; ++j) slots_[column_in(kept[j])] = no_item;
  }

  size_t root_width_;
  std::vector<u32> counts_;  ///< Zero between calls.
  std::vector<u32> slots_;   ///< `no_item` between calls.
  std::vector<u64> words_;
  cpu::Scratch<cpu::Ints> copy_;
  size_t copied_bytes_ = 0;
  cpu::Scratch<u32> cursors_;
  u32 mark_ = 0;
};

}  // namespace assay::itemsets
