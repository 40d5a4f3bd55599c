#include "datasets/text/columns.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

size_t find_column(const std::vector<Column>& columns, const std::string& name,
                   const std::string& path) {
  const auto matches = std::ranges::count(columns, name, &Column::name);
  if (matches > 1) {
    fail(Exit::usage, "{} has {} columns named \"{}\"; give the column's number", path, matches,
         printable(name));
  }
  if (matches == 1) {
    return static_cast<size_t>(std::ranges::find(columns, name, &Column::name) - columns.begin());
  }
  size_t number = 0;
  const char* end = name.data() + name.size();
  if (std::from_chars(name.data(), end, number).ptr == end && number - 1 < columns.size()) {
    return number - 1;
  }
  fail(Exit::usage, "{} has no column \"{}\"; its columns are {}", path, printable(name),
       listed(columns));
}

}  // namespace

void require_columns(size_t count, const std::string& what) {
  if (count > max_columns) {
    fail(Exit::limit, "{} has {} columns; the limit is {}", what, count, max_columns);
  }
}

std::vector<size_t> select_columns(std::vector<Column>& columns,
                                   const std::vector<std::string>& wanted,
                                   const std::vector<std::string>& drop, const std::string& path) {
  std::vector<size_t> used;
  if (!wanted.empty()) {
    for (Column& column : columns) column.left_out = "not in --columns";
  }
  for (const std::string& name : wanted) {
    used.push_back(find_column(columns, name, path));
    std::string& left_out = columns[used.back()].left_out;
    if (left_out.empty()) fail(Exit::usage, "--columns names \"{}\" twice", printable(name));
    left_out.clear();
  }
  for (size_t j = 0; wanted.empty() && j < columns.size(); ++j) used.push_back(j);
  for (const std::string& name : drop) {
    columns[find_column(columns, name, path)].left_out = "--drop";
  }
  std::erase_if(used, [&](size_t j) { return !columns[j].left_out.empty(); });
  return used;
}

void note_left_out(const std::vector<Column>& columns, std::vector<std::string>& notes) {
  std::vector<std::string> shown;
  for (const Column& column : columns) {
    if (column.left_out.empty()) continue;
    shown.push_back(fmt::format("{} ({})", printable(column.name), column.left_out));
  }
  if (!shown.empty()) notes.push_back("left out: " + shortened_list(shown));
}

bool is_id_name(const std::string& name) {
  constexpr std::array whole{"id",  "#",      "no",  "no.",   "nr",     "n",
                             "row", "rownum", "idx", "index", "number", "rownames"};
  constexpr std::array endings{"_id", " id", ".id", "-id", "_no", " no", "index", "number"};
  const std::string lower = lowered(name);
  return std::ranges::contains(whole, lower) || lower.starts_with("unnamed") ||
         name.ends_with("ID") || name.ends_with("Id") || lower == "rowid" ||
         std::ranges::any_of(endings, [&](const char* end) { return lower.ends_with(end); });
}

std::string listed(const std::vector<Column>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(printable(column.name));
  return shortened_list(names);
}

std::string shortened_list(const std::vector<std::string>& items) {
  constexpr size_t most = 20;
  std::string list;
  for (size_t i = 0; i < std::min(most, items.size()); ++i) list += (i == 0 ? "" : ", ") + items[i];
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

}  // namespace assay
