#include "datasets/points/text_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

using Fields = std::vector<std::string_view>;
constexpr size_t npos = std::string_view::npos;

bool is_number(std::string_view field) {
  return parse_number(field, '.').has_value() || parse_number(field, ',').has_value();
}

/// Digits with marks that no parser may guess at, such as "1,234.5" or "1 234".
bool is_grouped_number(std::string_view field) {
  return field.find_first_not_of("0123456789.,' ", field.starts_with('-') ? 1 : 0) == npos &&
         field.find_first_of("0123456789") != npos && field.find_first_of(",' ") != npos;
}

bool is_missing(std::string_view field) {
  constexpr std::array marks{"", "na", "n/a", "#n/a", "null", "none", "?", "-", "."};
  return std::ranges::find(marks, lowered(field)) != marks.end();
}

bool is_word(std::string_view field) {
  return !is_missing(field) && !is_number(field) && !is_grouped_number(field);
}

size_t count_numbers(const Fields& fields) {
  return static_cast<size_t>(std::ranges::count_if(fields, is_number));
}

struct Row {
  u64 line = 0;
  Fields fields;
};

/// The sample as cut by one delimiter.
struct Table {
  char delimiter = ',';
  std::vector<Row> rows;
  size_t width = 0;         ///< The commonest number of fields in rows that hold a number.
  size_t numeric_rows = 0;  ///< Rows of that width with a number, and those with nothing else.
  size_t pure_rows = 0;
};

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

/// Removes the prose above the table, and returns how many lines it had.
size_t strip_titles(Table& table, const std::string& path, const ReadOptions& options) {
  const auto is_title = [&](const Row& row) {
    if (count_numbers(row.fields) == row.fields.size()) return false;
    if (row.fields.size() != table.width) return true;
    // A spreadsheet pads a title with delimiters.
    return table.width > 1 && is_word(row.fields[0]) &&
           std::all_of(row.fields.begin() + 1, row.fields.end(),
                       std::mem_fn(&std::string_view::empty));
  };
  const auto first = std::ranges::find_if_not(table.rows, is_title);
  if (first == table.rows.end()) fail(Exit::usage, "{} has 0 rows of numbers", path);
  const auto titles = static_cast<size_t>(first - table.rows.begin());
  if (titles > 0 && !options.delimiter && table.delimiter == ',' && table.width == 2 &&
      first[-1].fields.size() == 1 && count_numbers(first->fields) == 2) {
    fail(Exit::usage,
         "{}, line {}: is this two columns under a title, or one with decimal commas? Say "
         "--delimiter comma or --decimal comma",
         path, first->line);
  }
  table.rows.erase(table.rows.begin(), first);
  return titles;
}

/// Why each column is no coordinate, judged by most of its cells in `rows`.
std::vector<Column> classify(std::span<const Row> rows, size_t width) {
  std::vector<Column> columns(width);
  for (size_t j = 0; j < width; ++j) {
    size_t words = 0;
    size_t numbers = 0;
    size_t empty = 0;
    for (const Row& row : rows) {
      const std::string_view field = j < row.fields.size() ? row.fields[j] : "";
      if (field.empty()) ++empty;
      if (!is_missing(field)) ++(is_word(field) ? words : numbers);
    }
    columns[j].name = default_column_name(j);
    if (words > numbers) columns[j].left_out = "text";
    if (empty == rows.size()) columns[j].left_out = "empty";
  }
  return columns;
}

/// Whether the first row's numbers count up by one, as 0,1,2 and 2019,2020,2021 do, above
/// fractions.
bool looks_like_numbered_header(const Table& table) {
  std::vector<double> numbers;
  for (const std::string_view field : table.rows[0].fields) {
    const auto number = parse_number(field, '.');
    if (number && field.find('.') == npos) numbers.push_back(*number);
  }
  const auto breaks = [](double a, double b) { return b != a + 1; };
  const auto has_fraction = [](const Row& row) {
    return std::ranges::any_of(row.fields, [](std::string_view field) {
      return is_number(field) && field.find_first_of(".,") != npos;
    });
  };
  return numbers.size() >= 2 && numbers.size() == count_numbers(table.rows[0].fields) &&
         std::ranges::adjacent_find(numbers, breaks) == numbers.end() &&
         (table.rows[0].fields[0].empty() || std::ranges::any_of(table.rows, has_fraction));
}

bool has_header(const Table& table, const std::string& path) {
  const Fields& first = table.rows[0].fields;
  if (table.rows.size() == 1) return false;
  const std::vector<Column> below = classify(std::span(table.rows).subspan(1), first.size());
  size_t words = 0;
  size_t numbers = 0;
  for (size_t j = 0; j < first.size(); ++j) {
    if (!below[j].left_out.empty() || is_missing(first[j])) continue;
    ++(is_word(first[j]) ? words : numbers);
  }
  if (numbers == 0) return words > 0;
  if (words == 0 && !looks_like_numbered_header(table)) return false;
  if (words == 0 && first[0].empty() && first[1] == "0") return true;  // As pandas writes it.
  fail(Exit::usage, "{}, line {}: this could be a header or data; say --header yes or --header no",
       path, table.rows[0].line);
}

char find_decimal(std::span<const Row> rows, const std::vector<Column>& columns,
                  const std::string& path) {
  size_t points = 0;
  size_t commas = 0;
  size_t like_thousands = 0;
  for (const Row& row : rows) {
    for (size_t j = 0; j < std::min(columns.size(), row.fields.size()); ++j) {
      const std::string_view field = row.fields[j];
      if (!columns[j].left_out.empty() || !is_number(field)) continue;
      if (field.find('.') != npos) ++points;
      const size_t comma = field.find(',');
      if (comma == npos) continue;
      ++commas;
      if (comma + 4 == field.size() && !field.starts_with("0,")) ++like_thousands;
    }
  }
  if (commas <= points) return '.';
  if (commas == like_thousands) {
    fail(Exit::usage,
         "{}: the commas in its numbers could mark decimals or thousands; say --decimal comma, or "
         "save it without thousands separators",
         path);
  }
  return ',';
}

void take_names(std::vector<Column>& columns, const Fields& header) {
  for (size_t j = 0; j < columns.size(); ++j) {
    if (header[j].empty()) continue;
    columns[j].name = unescaped(header[j]);
    columns[j].named = true;
    // A named column with no values is missing data, not a trailing delimiter.
    if (columns[j].left_out == "empty") columns[j].left_out.clear();
  }
}

}  // namespace

TextLayout detect_layout(std::span<const NumberedLine> sample, const ReadOptions& options,
                         const std::string& path) {
  Table table = options.delimiter ? cut(sample, *options.delimiter) : cut_best(sample);
  if (!options.delimiter && options.decimal == ',' && table.delimiter == ',' &&
      cut(sample, blanks).pure_rows > 0) {
    table = cut(sample, blanks);
  }
  if (table.numeric_rows == 0) fail(Exit::usage, "{} has 0 rows of numbers", path);
  std::erase_if(table.rows, [&](const Row& row) {
    return row.fields.size() != table.width && is_comment(row.fields[0], false);
  });
  TextLayout layout;
  layout.delimiter = table.delimiter;
  layout.titles = strip_titles(table, path, options);
  layout.header = options.header ? *options.header : has_header(table, path);
  const auto data = std::span(table.rows).subspan(layout.header ? 1 : 0);
  if (data.empty()) fail(Exit::usage, "{} has a header and 0 rows", path);
  layout.first_line = layout.header ? table.rows[0].line + 1 : data[0].line;
  layout.columns = classify(data, table.rows[0].fields.size());
  if (layout.header) take_names(layout.columns, table.rows[0].fields);
  layout.decimal = options.decimal ? *options.decimal : find_decimal(data, layout.columns, path);
  return layout;
}

bool is_comment(std::string_view line, bool as_row) {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%')) return false;
  return !as_row || line.size() == 1 || line[1] == ' ' || line[1] == line[0];
}

std::string describe(const TextLayout& layout) {
  const auto name = std::ranges::find(delimiters, layout.delimiter, &Delimiter::mark)->name;
  std::string text = layout.columns.size() == 1 ? "one column" : fmt::format("{}-separated", name);
  if (layout.decimal == ',') text += ", decimal commas";
  text += layout.header ? ", with a header" : ", no header";
  if (layout.titles > 0) text += fmt::format(", title lines skipped: {}", layout.titles);
  return text;
}

}  // namespace assay
