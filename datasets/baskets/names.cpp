#include "datasets/baskets/names.hpp"

#include <xxhash.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace assay {

u32 Names::number(std::string_view name) {
  const auto hash = static_cast<u32>(XXH3_64bits(name.data(), name.size()));
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  for (; slots_[at].number != vacant; at = (at + 1) & mask) {
    if (slots_[at].hash == hash && name_of(slots_[at].number) == name) return slots_[at].number;
  }
  const auto fresh = static_cast<u32>(size());
  slots_[at] = {hash, fresh};
  text_ += name;
  starts_.push_back(text_.size());
  if (size() * 2 > slots_.size()) grow();
  return fresh;
}

std::vector<std::string> Names::all() const {
  std::vector<std::string> names;
  names.reserve(size());
  for (size_t i = 0; i < size(); ++i) names.emplace_back(name_of(i));
  return names;
}

std::string_view Names::name_of(size_t number) const {
  return {text_.data() + starts_[number], starts_[number + 1] - starts_[number]};
}

size_t Names::peak_bytes() const {
  const size_t own = (slots_.size() * sizeof(Slot)) + text_.size() + (size() * sizeof(size_t));
  return (3 * own) + (size() * sizeof(std::string));
}

void Names::grow() {
  const size_t mask = (2 * slots_.size()) - 1;
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(mask + 1))) {
    if (slot.number == vacant) continue;
    size_t at = slot.hash & mask;
    while (slots_[at].number != vacant) at = (at + 1) & mask;
    slots_[at] = slot;
  }
}

bool is_utf8(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return true;
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

}  // namespace assay
