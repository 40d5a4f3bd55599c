#pragma once

#include <span>

#include "datasets/baskets/baskets.hpp"
#include "datasets/io/growing_memory.hpp"

namespace assay {

/// Refuses baskets and items that come to `entries` together, if past the limit or the memory.
void require_basket_entries(double entries, std::string_view what);

/// A run of baskets, few enough to stay in cache.
struct BasketBlock {
  std::vector<u32> sizes;
  std::vector<u32> items;  ///< The first `used` count; the rest is room to write in.
  size_t used = 0;

  /// Where the next basket's items go, with room for `most`.
  u32* room(size_t most) {
    if (used + most > items.size()) items.resize(2 * (used + most));
    return items.data() + used;
  }
  void end_basket(size_t size) {
    sizes.push_back(static_cast<u32>(size));
    used += size;
  }
};

/// Baskets of unknown number.
class BasketStore {
 public:
  /// `what` names the baskets in a refusal.
  explicit BasketStore(std::string what);

  /// Empties `block` into the store.
  void take(BasketBlock& block);
  [[nodiscard]] Baskets finish() const;

  [[nodiscard]] size_t bytes() const { return (baskets_ + entries_) * sizeof(u32); }

 private:
  std::string what_;
  GrowingMemory starts_;
  GrowingMemory items_;
  size_t baskets_ = 0;
  size_t entries_ = 0;
};

}  // namespace assay
