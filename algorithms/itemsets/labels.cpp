#include "algorithms/itemsets/labels.hpp"

#include <nlohmann/json.hpp>

#include "algorithms/itemsets/lister.hpp"
#include "datasets/base/random.hpp"

namespace assay::itemsets {
namespace {

/// A JSON string inside a quoted CSV field, or a word of a FIMI line. There a name that could be
/// taken for two, for a count or for a spreadsheet's formula is quoted as in JSON.
void append_label(std::string& text, const std::string& name, bool csv) {
  const auto plain = [](unsigned char c) { return c > ' ' && c != '"' && c != '\\'; };
  if (!csv && std::ranges::all_of(name, plain) && name.find_first_of("(=+-@#%") != 0) {
    text.append(name).push_back(' ');
    return;
  }
  for (const char c : nlohmann::json(name).dump()) text.append(csv && c == '"' ? 2 : 1, c);
  text.push_back(csv ? ',' : ' ');
}

}  // namespace

SharedMemory facts_of(const std::vector<std::string>& names) {
  SharedMemory facts(names.size() * sizeof(Item), "the items");
  std::ranges::transform(names, facts.as<Item>().begin(), [](const std::string& name) {
    u64 key = mix(name.size());
    for (const char c : name) key = mix(key + static_cast<u8>(c));
    return Item{(key << 2) | 1};
  });
  return facts;
}

Labels::Labels(const std::vector<std::string>& names, bool csv)
    : starts((names.size() + 1) * sizeof(u64), "the items' names") {
  std::string all;
  for (size_t item = 0; item < names.size(); ++item) {
    append_label(all, names[item], csv);
    starts.as<u64>()[item + 1] = all.size();
  }
  all.append(text_block, '\0');
  text = SharedMemory::copy_of(std::as_bytes(std::span(all)));
}

}  // namespace assay::itemsets
