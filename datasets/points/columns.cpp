#include "datasets/points/columns.hpp"

#include <algorithm>
#include <charconv>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

std::string shortened_list(const std::vector<std::string>& items) {
  constexpr size_t most = 20;
  std::string list;
  for (size_t i = 0; i < std::min(most, items.size()); ++i) list += (i == 0 ? "" : ", ") + items[i];
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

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
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column& column : columns) names.push_back(printable(column.name));
  fail(Exit::usage, "{} has no column \"{}\"; its columns are {}", path, printable(name),
       shortened_list(names));
}

}  // namespace

std::vector<size_t> choose_columns(std::vector<Column>& columns, const ReadOptions& options,
                                   const std::string& path) {
  std::vector<size_t> used;
  if (!options.columns.empty()) {
    for (Column& column : columns) column.left_out = "not in --columns";
  }
  for (const std::string& name : options.columns) {
    used.push_back(find_column(columns, name, path));
    std::string& left_out = columns[used.back()].left_out;
    if (left_out.empty()) fail(Exit::usage, "--columns names \"{}\" twice", printable(name));
    left_out.clear();
  }
  for (size_t j = 0; options.columns.empty() && j < columns.size(); ++j) used.push_back(j);
  for (const std::string& name : options.drop) {
    columns[find_column(columns, name, path)].left_out = "--drop";
  }
  std::erase_if(used, [&](size_t j) { return !columns[j].left_out.empty(); });
  if (used.empty()) fail(Exit::usage, "{} has no column of numbers to use", path);
  return used;
}

void name_columns(Points& points, const std::vector<Column>& columns,
                  const std::vector<size_t>& used) {
  points.names.clear();
  std::vector<std::string> shown;
  for (const size_t j : used) {
    points.names.push_back(columns[j].name);
    shown.push_back(printable(columns[j].name));
  }
  points.notes.push_back("columns used: " + shortened_list(shown));
  shown.clear();
  for (const Column& column : columns) {
    if (column.left_out.empty()) continue;
    shown.push_back(fmt::format("{} ({})", printable(column.name), column.left_out));
  }
  if (!shown.empty()) points.notes.push_back("left out: " + shortened_list(shown));
}

}  // namespace assay
