#include "datasets/baskets/store.hpp"

#include <unistd.h>

#include <array>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/write_all.hpp"

namespace assay {
namespace {

/// A mapping of all that has been written to `memory`'s descriptor.
SharedMemory grown(const SharedMemory& memory) {
  const int descriptor = memory.region().descriptor;
  return SharedMemory::map_of({descriptor, 0, static_cast<size_t>(lseek(descriptor, 0, SEEK_END))},
                              true);
}

}  // namespace

void require_basket_entries(double entries, std::string_view what) {
  if (entries > static_cast<double>(max_basket_entries)) {
    fail(Exit::limit, "{}: baskets and the items in them may come to {} at most", what,
         max_basket_entries);
  }
  require_memory(entries * sizeof(u32), what);
}

BasketStore::BasketStore(std::string what)
    : what_(std::move(what)), starts_(0, what_), items_(0, what_) {
  append(starts_, std::array{u32{0}});
}

void BasketStore::take(BasketBlock& block) {
  baskets_ += block.sizes.size();
  require_basket_entries(static_cast<double>(baskets_ + entries_ + block.used), what_);
  for (u32& size : block.sizes) {
    entries_ += size;
    size = static_cast<u32>(entries_);
  }
  append(starts_, block.sizes);
  append(items_, std::span(block.items).first(block.used));
  block.sizes.clear();
  block.used = 0;
}

Baskets BasketStore::finish() { return {baskets_, grown(starts_), grown(items_), {}, {}}; }

void BasketStore::append(const SharedMemory& memory, std::span<const u32> values) const {
  write_all(memory.region().descriptor,
            {reinterpret_cast<const char*>(values.data()), values.size_bytes()},
            (what_ + " to memory").c_str(), Exit::limit);
}

}  // namespace assay
