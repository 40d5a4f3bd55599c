#pragma once

#include <map>

#include "algorithms/itemsets/problem.hpp"
#include "tests/support/support.hpp"

namespace assay::test {

using Itemset = std::vector<u32>;
/// Sets of ascending items, with their supports.
using Itemsets = std::map<Itemset, u32>;

/// Baskets and a query, to give to a cell in this process. Items are named by their numbers.
struct ItemsetsCase {
  std::vector<Itemset> baskets;
  itemsets::Query query;

  /// Tries every subset of the items, so there must be few.
  [[nodiscard]] Itemsets brute_force() const;

  /// The cell's count, which must pass the verifier with `steps` for the reference.
  [[nodiscard]] itemsets::Answer count(const CellFile& cell, int threads,
                                       u64 steps = ~u64{0}) const;
  /// The verifier's view of a cell's work after `tamper` has changed it.
  using Tamper = std::function<void(itemsets::Answer&, itemsets::Evidence&)>;
  [[nodiscard]] Verdict judge(const CellFile& cell, int threads, u64 steps,
                              const Tamper& tamper) const;
  /// What the cell lists; a repeated set fails the test.
  [[nodiscard]] Itemsets list(const CellFile& cell, int threads) const;
};

/// Each of `n` baskets has item i of `items` with a probability that falls from `first` to `last`.
std::vector<Itemset> random_baskets(size_t n, u32 items, double first, double last, u64 seed);

}  // namespace assay::test
