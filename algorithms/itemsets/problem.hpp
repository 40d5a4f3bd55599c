// Frequent itemsets as cells see them: the inputs, the answer and the evidence, over plain bytes.
#pragma once

#include <array>

#include "algorithms/cell.hpp"

namespace assay::itemsets {

enum class Kind : u8 { all, closed, maximal };

inline constexpr u32 no_item = 0xffffffff;
inline constexpr size_t max_windows = 16;
inline constexpr size_t max_free_items = 8;

/// A part of the lattice that the verifier recounts: the sets that hold every item of a base, any
/// of a few free items, and nothing else.
struct Window {
  u32 base_size = 0;
  u32 free_size = 0;
  u32 free[max_free_items] = {};
};

/// For each set of each window, by the bits of its free items: its support if it is in the answer,
/// and else 0.
using WindowSupports = std::array<u32, size_t{1} << max_free_items>;
using Evidence = std::array<WindowSupports, max_windows>;

/// Which sets are in the answer.
struct Query {
  u32 min_count = 1;
  u32 max_length = no_item;
  Kind kind = Kind::all;
};

struct Problem : Query {
  u32 n = 0;
  u32 items = 0;
  u64 most_sets = ~u64{0};  ///< A cell refuses to go past this count.
  bool csv = false;         ///< How a listing is written.
  std::array<Window, max_windows> windows{};
};

struct Item {
  u64 key = 1;      ///< From its name. It is 1 modulo 4, so that 1 + it loses only one bit.
  u32 windows = 0;  ///< A bit for each window that has it.
  u32 bases = 0;    ///< A bit for each window whose base has it.
};

/// The inputs, in this order after the problem.
struct Input : Problem {
  explicit Input(std::span<const ConstBytes> inputs)
      : Problem(problem_in<Problem>(inputs)),
        starts(reinterpret_cast<const u32*>(inputs[1].data())),
        entries(reinterpret_cast<const u32*>(inputs[2].data())),
        facts(reinterpret_cast<const Item*>(inputs[3].data())),
        label_starts(reinterpret_cast<const u64*>(inputs[4].data())),
        labels(reinterpret_cast<const char*>(inputs[5].data())) {}

  [[nodiscard]] size_t entry_count() const { return starts[n]; }
  [[nodiscard]] std::span<const u32> basket(size_t i) const {
    return {entries + starts[i], entries + starts[i + 1]};
  }

  const u32* starts;   ///< n + 1 positions in `entries`.
  const u32* entries;  ///< Each basket's distinct items.
  const Item* facts;
  const u64* label_starts;  ///< `items` + 1 positions in `labels`, when there is a listing.
  const char* labels;       ///< Each item as it is written, then a separator; padded at the end.
};

struct Answer {
  u64 count = 0;
  u64 support_sum = 0;
  u64 hash = 0;  ///< The sum over the sets of support x the product of their keys, modulo 2^64.

  bool operator==(const Answer&) const = default;
};

}  // namespace assay::itemsets
