// Counts a cube, at about a cycle for each cell; see algorithms/itemsets/cube.hpp.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>

#include "algorithms/itemsets/cube.hpp"
#include "algorithms/itemsets/findings.hpp"
#include "cpu/itemsets/node.hpp"

namespace assay::itemsets {

class Cube {
 public:
  explicit Cube(const Input& input) : input_(&input) {}

  /// How many of a node's tails are worth a cube; 0 for none. They are in order of support.
  [[nodiscard]] u32 tails_for(const Node& node) const {
    if (node.tails < least_cube || node.words == 0) return 0;
    u32 dense = 0;
    while (dense < lesser(node.tails, most_tails / 2) &&
           is_dense(*input_, node.columns[dense].support, node.support))
      ++dense;
    return cube_tails(*input_, node.stem, node.support, node.tails, dense, most_tails);
  }

  /// Adds the node's family with each non-empty frequent subset of its first `k` tails.
  void count(const Node& node, u32 k, const u32* path, Findings& findings) {
    const size_t vectors = (size_t{1} << k) / lanes;
    Cells* cells = cells_.room(vectors);
    std::fill_n(cells, vectors, Cells{});
    merge_baskets(node, k);
    for (size_t bit = 1; bit < vectors; bit *= 2) {
      for (size_t first = 0; first < vectors; first += 2 * bit) {
        for (size_t v = first; v < first + bit; ++v) cells[v] += cells[v + bit];
      }
    }
    findings.tally = findings.tally + tally(node, k);
    for_each_bit(node.stem.windows,
                 [&](size_t window) { witness(node, k, 1U << window, path, findings.recorder); });
  }

 private:
  static constexpr size_t lanes = cpu::lanes;
  static constexpr u32 lane_bits = std::countr_zero(lanes);
  static constexpr u32 most_tails = 18;
  using Cells = cpu::Words;
  using Sums = u64 __attribute__((vector_size(lanes * 4)));

  [[nodiscard]] u32* supports() const { return reinterpret_cast<u32*>(cells_.data()); }
  [[nodiscard]] const Item& facts(const Node& node, size_t column) const {
    return input_->facts[node.columns[column].item];
  }

  void merge_baskets(const Node& node, u32 k) const {
    constexpr size_t parts = 64 / cpu::lanes;
    u32* cells = supports();
    for (size_t w = 0; w < node.words; ++w) {
      const u64* row = &node.bits[w * node.stride];
      cpu::Words sets[parts] = {};
      auto bit = splat<cpu::Words>(1U);
      u64 any = 0;
      for (u32 j = 0; j < k; ++j, bit += bit) {
        any |= row[j];
#pragma GCC unroll 16
        for (size_t part = 0; part < parts; ++part) {
          sets[part] = cpu::set_in_lanes(sets[part], bit, row[j] >> (part * cpu::lanes));
        }
      }
      u32 flat[64];  // NOLINT(*-member-init): filled on the next line
      std::memcpy(flat, sets, sizeof flat);
      if (bit_count(any) < 40) {
        for_each_bit(any, [&](size_t basket) { ++cells[flat[basket]]; });
      } else {  // A fixed length is never mispredicted, and the empty set's cell is not used.
#pragma GCC unroll 16
        for (const u32 set : flat) ++cells[set];
      }
    }
  }

  /// For `Bit` and each higher bit, adds the lanes that have it to those that lack it.
  template <size_t Bit, size_t... Lane>
  static Cells sum_lanes(Cells c, std::index_sequence<Lane...> all) {
    c += Cells{c[Lane | Bit]...} & Cells{((Lane & Bit) != 0 ? 0 : ~0U)...};
    if constexpr (2 * Bit < lanes) return sum_lanes<2 * Bit>(c, all);
    return c;
  }

  /// Finishes the sums within each vector, and leaves 0 in the cells of rare sets.
  Tally tally(const Node& node, u32 k) {
    const size_t vectors = (size_t{1} << k) / lanes;
    u64 low_keys[lanes];  // NOLINT(*-member-init): filled on the next line
    multiply_keys(node, 0, lane_bits, low_keys);
    u64* high_keys = keys_.room(vectors);
    multiply_keys(node, lane_bits, k, high_keys);

    const u32 min_count = input_->min_count;
    constexpr Cells zero{};
    Cells counts{};
    Sums sums{};
    Sums even{};
    Sums odd{};
    for (size_t v = 0; v < vectors; ++v) {
      Cells c = sum_lanes<1>(cells_[v], std::make_index_sequence<lanes>());
      if (v == 0) c[0] = 0;  // The family itself is counted already.
      counts = c >= min_count ? counts + 1 : counts;
      cells_[v] = c = c >= min_count ? c : zero;
      const Sums first = Sums(c) & 0xffffffff;
      const Sums second = Sums(c) >> 32;
      sums += first + second;
      even += first * high_keys[v];
      odd += second * high_keys[v];
    }
    Tally own;
    for (size_t i = 0; i < lanes; i += 2) {
      own = own + Tally{counts[i] + counts[i + 1], sums[i / 2],
                        (even[i / 2] * low_keys[i]) + (odd[i / 2] * low_keys[i + 1])};
    }
    return own.times(node.stem);
  }

  /// The product of the keys of each subset of columns `begin` to `end` - 1.
  void multiply_keys(const Node& node, u32 begin, u32 end, u64* products) const {
    products[0] = 1;
    for (size_t j = begin, size = 1; j < end; ++j, size *= 2) {
      const u64 key = facts(node, j).key;
      for (size_t i = 0; i < size; ++i) products[size + i] = products[i] * key;
    }
  }

  /// Shows the verifier the cells that lie in one of its windows.
  void witness(const Node& node, u32 k, u32 window, const u32* path,
               const Recorder& recorder) const {
    u32 inside = 0;
    u32 base = 0;
    for (u32 j = 0; j < k; ++j) {
      inside |= (facts(node, j).windows & window) != 0 ? 1U << j : 0;
      base |= (facts(node, j).bases & window) != 0 ? 1U << j : 0;
    }
    for_each_subset(inside & ~base, [&](u32 part) {
      const u32 support = supports()[base | part];
      if (support == 0) return;
      const CellPath<Node::Column> cell{path, node.stem.path_size(), node.columns.data(),
                                        base | part};
      recorder.witness(window, cell, support);
    });
  }

  const Input* input_;
  cpu::Scratch<Cells> cells_;
  cpu::Scratch<u64> keys_;
};

}  // namespace assay::itemsets
