#pragma once

#include <string>
#include <vector>

#include "datasets/base/shared_memory.hpp"

namespace assay {

/// The most that baskets and the items in them may come to together, so that a u32 counts both.
inline constexpr u64 max_basket_entries = 4'000'000'000;

/// Sets of items. An item is an index into `names`, and is in a basket once at most.
struct Baskets {
  size_t n = 0;
  SharedMemory starts;  ///< n + 1 u32: basket i is `items` from `starts[i]` to `starts[i + 1]`.
  SharedMemory items;   ///< Exactly `starts[n]` u32, in no particular order within a basket.
  std::vector<std::string> names;  ///< Distinct, and as the user wrote them.
  std::vector<std::string> notes;  ///< For the user: how the file was read.

  /// Keeps a seeded sample of `count` baskets, if there are more.
  void keep_sample(size_t count, u64 seed);
};

}  // namespace assay
