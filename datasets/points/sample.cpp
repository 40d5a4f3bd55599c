#include "datasets/points/sample.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace assay::point_text {
namespace {

/// Digits with marks that no parser may guess at, such as "1,234.5" or "1 234".
bool is_grouped_number(std::string_view field) {
  // The bytes after the space are those of the Unicode minus and of no-break spaces.
  constexpr std::string_view digits = "0123456789.";
  constexpr std::string_view allowed = "0123456789.,' \xe2\x88\x92\xc2\xa0\x80\xaf";
  if (field.starts_with('-')) field.remove_prefix(1);
  return field.find_first_not_of(allowed) == npos && field.find_first_of("0123456789") != npos &&
         field.find_first_not_of(digits) != npos;
}

/// A measurement with its sign or a short unit, such as "$1,200", "45%" or "10.5 cm". A column of
/// them is refused, as leaving it out would lose what the user measured.
bool is_amount(std::string_view field) {
  const auto is_figure = [](std::string_view text) {
    return is_number(trimmed_field(text)) || is_grouped_number(text);
  };
  for (const std::string_view sign : {"$", "€", "£", "¥", "%"}) {
    if ((field.starts_with(sign) && is_figure(field.substr(sign.size()))) ||
        (field.ends_with(sign) && is_figure(field.substr(0, field.size() - sign.size())))) {
      return true;
    }
  }
  const size_t space = field.rfind(' ');
  return space != npos && field.size() - space <= 4 && is_number(field.substr(0, space)) &&
         lowered(field.substr(space + 1)) == field.substr(space + 1) &&
         !is_number(field.substr(space + 1));
}

Table cut(std::span<const NumberedLine> sample, char delimiter) {
  Table table;
  table.delimiter = delimiter;
  std::map<size_t, std::pair<size_t, size_t>> by_width;
  for (const NumberedLine& line : sample) {
    Row row{line.number, {}};
    if (is_comment(line.text, true) || !split(line.text, delimiter, row.fields)) continue;
    if (std::ranges::all_of(row.fields, &std::string_view::empty)) continue;
    const size_t numbers = count_numbers(row.fields);
    if (numbers > 0 && !is_comment(line.text, false)) {
      auto& [numeric, pure] = by_width[row.fields.size()];
      ++numeric;
      pure += numbers == row.fields.size() ? 1 : 0;
    }
    table.rows.push_back(std::move(row));
  }
  for (const auto& [width, counts] : by_width) {
    if (counts.first < table.numeric_rows) continue;
    table.width = width;
    std::tie(table.numeric_rows, table.pure_rows) = counts;
  }
  return table;
}

/// The first delimiter that makes most lines into rows of two or more fields.
Table cut_best(std::span<const NumberedLine> sample) {
  Table spaced = cut(sample, blanks);
  for (const char delimiter : {'\t', ';', '|', ','}) {
    Table table = cut(sample, delimiter);
    // "1,5 2,5" has decimal commas, and a line may mix tabs with spaces.
    const bool spaces_fit_better = spaced.width > 1 && spaced.pure_rows > table.pure_rows &&
                                   spaced.pure_rows * 2 > table.numeric_rows;
    if (table.width > 1 && table.numeric_rows * 2 > spaced.numeric_rows && !spaces_fit_better) {
      return table;
    }
  }
  return spaced;
}

}  // namespace

bool is_number(std::string_view field) {
  return parse_number(field, '.').has_value() || parse_number(field, ',').has_value();
}

bool is_missing(std::string_view field) {
  constexpr std::array marks{"", "na", "n/a", "#n/a", "null", "none", "?", "-", "."};
  if (field.size() > 4 || (!field.empty() && field.back() >= '0' && field.back() <= '9'))
    return false;
  return std::ranges::contains(marks, lowered(field));
}

bool is_word(std::string_view field) {
  return !is_number(field) && !is_missing(field) && !is_grouped_number(field);
}

size_t count_numbers(const Fields& fields) {
  return static_cast<size_t>(std::ranges::count_if(fields, is_number));
}

Table cut_sample(std::span<const NumberedLine> sample, const ReadOptions& options) {
  Table table = options.delimiter ? cut(sample, *options.delimiter) : cut_best(sample);
  if (!options.delimiter && options.decimal == ',' && table.delimiter == ',') {
    if (Table spaced = cut(sample, blanks); spaced.pure_rows > 0) table = std::move(spaced);
  }
  std::erase_if(table.rows, [&](const Row& row) {
    return row.fields.size() != table.width && is_comment(row.fields[0], false);
  });
  return table;
}

std::vector<Column> classify(std::span<const Row> rows, size_t width) {
  struct Cells {
    size_t filled = 0;
    size_t words = 0;
    size_t numbers = 0;
  };
  std::vector<Cells> cells(width);
  for (const Row& row : rows) {
    for (size_t j = 0; j < std::min(width, row.fields.size()); ++j) {
      const std::string_view field = row.fields[j];
      if (!field.empty()) ++cells[j].filled;
      if (!is_missing(field))
        ++(is_word(field) && !is_amount(field) ? cells[j].words : cells[j].numbers);
    }
  }
  std::vector<Column> columns(width);
  for (size_t j = 0; j < width; ++j) {
    columns[j].name = default_column_name(j);
    if (cells[j].words > cells[j].numbers) columns[j].left_out = text_column;
    if (cells[j].filled == 0) columns[j].left_out = empty_column;
  }
  return columns;
}

}  // namespace assay::point_text
