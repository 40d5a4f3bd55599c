#pragma once

#include <string>

#include "algorithms/settings.hpp"

namespace assay::itemsets {

/// The least support, as `--min-support` or `--min-count` gives it. A share is kept as a decimal,
/// because 0.07 x 100 is above 7 in doubles.
class Threshold {
 public:
  /// `usual` is the share when neither is given; if it is empty, one is needed.
  Threshold(const Settings& settings, const std::string& usual);

  /// The least count that is frequent among `n` baskets, which are a sample of `whole`.
  [[nodiscard]] u64 count_among(u64 n, u64 whole) const;

 private:
  u64 count_ = 0;
  std::string digits_;  ///< Of the share, from the units on.
};

}  // namespace assay::itemsets
