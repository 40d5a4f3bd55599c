// From the raw baskets to the node that the search starts in, on all threads.
#pragma once

#include "algorithms/itemsets/mining.hpp"
#include "algorithms/team.hpp"
#include "cpu/itemsets/lists.hpp"

namespace assay::itemsets {

class RootBuilder {
 public:
  /// Each part of the baskets has a count for every item, so many items get fewer parts.
  RootBuilder(const Input& input, int threads)
      : input_(input),
        parts_(std::clamp<size_t>(input.entry_count() / ((2 * size_t{input.items}) + 8192), 1,
                                  static_cast<size_t>(threads))),
        threads_(static_cast<int>(parts_)) {}

  Root count_items(const Run& run) {
    counts_.assign(parts_, {});
    for (std::vector<u32>& counts : counts_) counts.resize(input_.items);
    for_each_part([&](size_t part, Range baskets) {
      u32* counts = counts_[part].data();
      for (size_t at = input_.starts[baskets.begin], end = input_.starts[baskets.end]; at < end;
           ++at) {
        ++counts[input_.entries[at]];
      }
    });
    std::vector<u32> supports(input_.items);
    for (const std::vector<u32>& counts : counts_) {
      std::ranges::transform(supports, counts, supports.begin(), std::plus());
    }
    return {run, supports.data()};
  }

  void build(const Root& root, Node& node) {
    node.stem = root.stem;
    node.support = input_.n;
    node.tails = node.width = static_cast<u32>(root.items.size());
    Node::Column* columns = node.columns.room(node.width);
    for (u32 j = 0; j < node.width; ++j) columns[j] = {root.items[j], root.supports[j]};
    if (node.suits_bitmaps(root.volume, input_.kind)) {
      fill_bitmaps(root, node);
    } else {
      with_entry_type(node.width, [&]<class Entry>(Entry) { fill_lists<Entry>(root, node); });
    }
  }

 private:
  /// Parts start at whole words of a bitmap.
  template <class Body>
  void for_each_part(Body body) const {
    for_each_share(threads_, ceil_div(input_.n, 64), [&](Range words, size_t part) {
      body(part, Range{lesser<size_t>(words.begin * 64, input_.n),
                       lesser<size_t>(words.end * 64, input_.n)});
    });
  }

  void fill_bitmaps(const Root& root, Node& node) const {
    node.words = ceil_div(input_.n, 64);
    u64* bits = node.shape_bitmaps(node.words, threads_);
    for_each_part([&](size_t, Range baskets) {
      const u32* column_of = root.column_of.data();
      const u32 spare = node.width;
      for (size_t i = baskets.begin; i < baskets.end; ++i) {
        u64* row = bits + (i / 64 * node.stride);
        if (i % 64 == 0) std::fill_n(row, node.stride, 0);
        for (const u32 item : input_.basket(i)) {
          row[lesser(column_of[item], spare)] |= u64{1} << (i % 64);
        }
      }
    });
  }

  template <class Entry>
  void fill_lists(const Root& root, Node& node) const {
    auto* lists = shape_lists<Entry>(node, root.volume, threads_);
    // Where each part puts its lists, and its slices for each column.
    std::vector<u32> list_starts(parts_ + 1);
    std::vector<u32> cursors((parts_ + 1) * node.width);
    std::copy_n(node.first_slices.data(), node.width, cursors.begin());
    for (size_t part = 0; part < parts_; ++part) {
      list_starts[part + 1] = list_starts[part];
      for (size_t j = 0; j < node.width; ++j) {
        const u32 count = counts_[part][root.items[j]];
        list_starts[part + 1] += count;
        cursors[((part + 1) * node.width) + j] = cursors[(part * node.width) + j] + count;
      }
    }
    for_each_part([&](size_t part, Range baskets) {
      auto start = static_cast<u32>(list_starts[part] + baskets.begin);  // With earlier marks.
      for (size_t i = baskets.begin; i < baskets.end; ++i) {
        const u32 end =
            start + sorted_columns(input_.basket(i), root.column_of.data(), lists + start);
        close_list(node, lists, start, end, input_.kind, &cursors[part * node.width]);
        start = end + 1;
      }
    });
  }

  /// Writes exactly as many as it returns. A short basket is sorted by counting, for each column,
  /// the larger ones: that is quadratic, but it has no branches and fills a vector.
  template <class Entry>
  static u32 sorted_columns(std::span<const u32> basket, const u32* column_of, Entry* out) {
    constexpr size_t longest = 8 * cpu::lanes;
    u32 size = 0;
    if (basket.size() > longest) {
      for (const u32 item : basket) {
        if (column_of[item] != no_item) out[size++] = static_cast<Entry>(column_of[item]);
      }
      std::sort(out, out + size, std::greater());
      return size;
    }
    i32 columns[longest + cpu::lanes];  // NOLINT(*-member-init): lanes past `size` are not used
    for (const u32 item : basket) {
      columns[size] = static_cast<i32>(column_of[item]);
      size += column_of[item] != no_item ? 1 : 0;
    }
    for (u32 first = 0; first < size; first += cpu::lanes) {
      const auto own = cpu::load<cpu::Ints>(columns + first);
      cpu::Ints places{};
      for (u32 i = 0; i < size; ++i) places = columns[i] > own ? places + 1 : places;
      for (u32 lane = 0; lane < lesser<u32>(cpu::lanes, size - first); ++lane) {
        out[places[lane]] = static_cast<Entry>(columns[first + lane]);
      }
    }
    return size;
  }

  Input input_;
  size_t parts_;
  int threads_;
  std::vector<std::vector<u32>> counts_;  ///< For each part, of each item.
};

}  // namespace assay::itemsets
