#include "datasets/baskets/builder.hpp"

#include "datasets/base/fail.hpp"

namespace assay {

u32 BasketBuilder::item(std::string_view name, u64 line) {
  const u32 number = names_.number(name);
  if (number < last_seen_.size()) return number;
  if (!is_utf8(name)) {
    fail(Exit::usage, "{}, line {}: an item's name is not UTF-8; save the file as UTF-8 text",
         path_, line);
  }
  last_seen_.push_back(0);
  return number;
}

void BasketBuilder::end_basket(size_t count) {
  constexpr size_t block_entries = size_t{1} << 14;
  u32* const items = block_.room(count);
  const u32 basket = ++basket_;
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const u32 number = items[i];
    if (last_seen_[number] == basket) continue;
    last_seen_[number] = basket;
    items[kept++] = number;
  }
  repeats_ += count - kept;
  block_.end_basket(kept);
  if (block_.used + block_.sizes.size() >= block_entries) store_.take(block_);
}

Baskets BasketBuilder::finish(std::string_view how) {
  store_.take(block_);
  Baskets baskets = store_.finish();
  if (baskets.n == 0) fail(Exit::usage, "{} has 0 baskets", path_);
  baskets.names = names_.all();
  std::string note = fmt::format("read {} baskets of {} items: {}", baskets.n, names_.size(), how);
  if (skipped_ > 0) note += fmt::format("; comments and empty rows skipped: {}", skipped_);
  if (repeats_ > 0) note += fmt::format("; repeats within a basket left out: {}", repeats_);
  baskets.notes.push_back(std::move(note));
  return baskets;
}

}  // namespace assay
