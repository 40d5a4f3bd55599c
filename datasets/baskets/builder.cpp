#include "datasets/baskets/builder.hpp"

#include "datasets/base/fail.hpp"
#include "datasets/io/growing_memory.hpp"

namespace assay {

size_t RepeatFilter::end_basket(BasketBlock& block, size_t count) {
  u32* const items = block.room(count);
  u32* const last_seen = last_seen_.data();
  const u32 basket = ++basket_;
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    const u32 number = items[i];
    items[kept] = number;
    kept += std::exchange(last_seen[number], basket) == basket ? 0U : 1U;
  }
  block.end_basket(kept);
  return count - kept;
}

Baskets BasketBuilder::finish(std::string_view how) {
  Baskets baskets = store.finish();
  if (baskets.n == 0) fail(Exit::usage, "{} has 0 baskets", path);
  if (names.size() == 0) fail(Exit::usage, "{} has no item in any basket", path);
  baskets.names = names.all();
  std::string note = fmt::format("read {} baskets of {} items: {}", baskets.n, names.size(), how);
  for (const auto& [what, count] : {std::pair{"NA without quotes read as blank", oddities.missing},
                                    {"rows with a blank item", oddities.itemless},
                                    {"quantities read as present if above 0", oddities.quantities},
                                    {"totals skipped", oddities.totals},
                                    {"comments and empty rows skipped", oddities.skipped},
                                    {"repeats within a basket left out", oddities.repeats}}) {
    if (count > 0) note += fmt::format("; {}: {}", what, count);
  }
  baskets.notes.push_back(std::move(note));
  return baskets;
}

u32 BasketParser::item(std::string_view name, u64 line) {
  const u32 number = names_.number(name);
  if (number < filter_.items()) return number;
  if (!is_utf8(name)) {
    fail(Exit::usage, "{}, line {}: an item's name is not UTF-8; save the file as UTF-8 text",
         path(), line);
  }
  filter_.allow_items(names_.size());
  return number;
}

void BasketParser::commit(const TextBlock& block) {
  while (shared_numbers_.size() < names_.size()) {
    shared_numbers_.push_back(builder_.names.number(names_.name_of(shared_numbers_.size())));
  }
  for (u32& number : std::span(block_.items).first(block_.used)) number = shared_numbers_[number];
  builder_.store.take(block_);
  // Names come more and more seldom, so their growth says nothing of the rest of the file.
  require_memory_for_file(builder_.store.bytes(), block.part, path());
  require_memory_for_file(builder_.store.bytes() + builder_.names.peak_bytes(), 0, path());
  Oddities& all = builder_.oddities;
  all = {all.skipped + oddities_.skipped,       all.repeats + oddities_.repeats,
         all.missing + oddities_.missing,       all.itemless + oddities_.itemless,
         all.quantities + oddities_.quantities, all.totals + oddities_.totals};
  oddities_ = {};
}

}  // namespace assay
