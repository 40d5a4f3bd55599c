#include "datasets/baskets/lists.hpp"

#include <set>

#include "datasets/text/fields.hpp"

namespace assay {

bool is_bracketed(std::string_view cell) {
  return (cell.starts_with('{') && cell.ends_with('}')) ||
         (cell.starts_with('[') && cell.ends_with(']'));
}

Fields list_items(std::string_view cell, char mark) {
  if (is_bracketed(cell)) cell = cell.substr(1, cell.size() - 2);
  Fields items;
  while (!(cell = trimmed(cell)).empty()) {
    const bool opens = cell[0] == '\'' || cell[0] == '"';
    const size_t close = opens ? cell.find(cell[0], 1) : std::string_view::npos;
    const size_t end = cell.find(mark, close == std::string_view::npos ? 0 : close);
    std::string_view name = trimmed(cell.substr(0, end));
    if (opens && name.size() > 1 && name.back() == name[0]) name = name.substr(1, name.size() - 2);
    if (!name.empty()) items.push_back(name);
    cell.remove_prefix(end == std::string_view::npos ? cell.size() : end + 1);
  }
  return items;
}

bool has_bracketed_lists(SampleRows rows, size_t j) {
  return all_in_column(rows, j, [](auto cell) { return cell.empty() || is_bracketed(cell); }) &&
         !all_in_column(rows, j, [](auto cell) { return !cell.contains(','); });
}

char bare_list_mark(SampleRows rows, size_t j) {
  for (const char mark : {',', ';', '|'}) {
    // Unlike the parts of a name such as "jam, plum", items come both first and later.
    std::set<std::string_view> firsts;
    Fields later;
    size_t lists = 0;
    for (const SampleRow& row : rows) {
      const Fields items = list_items(row.cell(j), mark);
      if (items.empty()) continue;
      firsts.insert(items[0]);
      later.insert(later.end(), items.begin() + 1, items.end());
      lists += items.size() > 1 ? 1U : 0U;
    }
    const auto is_first = [&](std::string_view name) { return firsts.contains(name); };
    if (lists * 4 > rows.size() && std::ranges::any_of(later, is_first)) return mark;
  }
  return 0;
}

}  // namespace assay
