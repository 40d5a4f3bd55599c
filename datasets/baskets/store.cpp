#include "datasets/baskets/store.hpp"

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"

namespace assay {

void require_basket_entries(double entries, std::string_view what) {
  require_memory(entries * sizeof(u32), what);
  if (entries > static_cast<double>(max_basket_entries)) {
    fail(Exit::limit, "{}: baskets and the items in them come to {:.0f}; the limit is {}", what,
         entries, max_basket_entries);
  }
}

BasketStore::BasketStore(std::string what) : what_(std::move(what)), starts_(what_), items_(what_) {
  const u32 zero = 0;
  starts_.append(std::span(&zero, 1));
}

void BasketStore::take(BasketBlock& block) {
  baskets_ += block.sizes.size();
  require_basket_entries(static_cast<double>(baskets_ + entries_ + block.used), what_);
  for (u32& size : block.sizes) {
    entries_ += size;
    size = static_cast<u32>(entries_);
  }
  starts_.append(std::span(block.sizes));
  items_.append(std::span(block.items).first(block.used));
  block.sizes.clear();
  block.used = 0;
}

Baskets BasketStore::finish() const { return {baskets_, starts_.map(), items_.map(), {}, {}}; }

}  // namespace assay
