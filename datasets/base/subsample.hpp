#pragma once

#include <vector>

#include "datasets/base/random.hpp"

namespace assay {

/// `count` of the numbers below `n`, in order, each choice as likely as any other.
inline std::vector<size_t> subsample(size_t n, size_t count, u64 seed) {
  const Random random(seed, ~u64{0} >> 1);
  std::vector<size_t> chosen;
  for (size_t i = 0; i < n && chosen.size() < count; ++i) {
    if (random.below(i, n - i) < count - chosen.size()) chosen.push_back(i);
  }
  return chosen;
}

}  // namespace assay
