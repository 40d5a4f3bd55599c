#include "datasets/baskets/baskets.hpp"

#include "datasets/base/subsample.hpp"

namespace assay {

void Baskets::keep_sample(size_t count, u64 seed) {
  if (count >= n) return;
  std::vector<u32> kept_starts{0};
  std::vector<u32> kept_items;
  const u32* all = items.as<u32>().data();
  for (const size_t i : subsample(n, count, seed)) {
    kept_items.insert(kept_items.end(), all + starts.as<u32>()[i], all + starts.as<u32>()[i + 1]);
    kept_starts.push_back(static_cast<u32>(kept_items.size()));
  }
  starts = SharedMemory::copy_of(std::as_bytes(std::span(kept_starts)));
  items = SharedMemory::copy_of(std::as_bytes(std::span(kept_items)));
  n = count;
}

}  // namespace assay
