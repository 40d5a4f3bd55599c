// The check for answers too large to mine twice: seeded windows of the lattice, recounted.
#pragma once

#include <vector>

#include "algorithms/itemsets/problem.hpp"

namespace assay::itemsets {

/// Each window lies across the border between frequent and rare sets, which a random walk up from
/// the empty set finds. So it shows sets that are missing, extra, repeated or miscounted.
class Sample {
 public:
  Sample() = default;
  /// It reads only the query and the baskets.
  Sample(const Input& input, u64 seed);

  /// Describes the windows to the cells.
  void publish(Problem& problem, std::span<Item> facts) const;
  /// What a right miner's evidence is.
  [[nodiscard]] Evidence recount(const Input& input) const;

  [[nodiscard]] size_t sets() const;
  /// Items with enough support, each of which is in some set of the answer.
  [[nodiscard]] size_t frequent_items() const { return frequent_items_; }

  struct Place {
    std::vector<u32> base;
    std::vector<u32> free;
    std::vector<u64> holders;  ///< A bit for each basket that holds the base.
  };

 private:
  std::vector<Place> places_;
  size_t frequent_items_ = 0;
};

}  // namespace assay::itemsets
