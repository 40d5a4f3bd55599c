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

bool is_number(std::string_view field) {
  return parse_number(field, '.').has_value() || parse_number(field, ',').has_value();
}

/// Digits with marks that no parser may guess at, such as "1,234.5" or "1 234".
bool is_grouped_number(std::string_view field) {
  // The bytes after the space are those of the Unicode minus and of no-break spaces.
  constexpr std::string_view digits = "0123456789.";
  constexpr std::string_view allowed = "0123456789.,' \xe2\x88\x92\xc2\xa0\x80\xaf";
  if (field.starts_with('-')) field.remove_prefix(1);
  return field.find_first_not_of(allowed) == npos && field.find_first_of("0123456789") != npos &&
         field.find_first_not_of(digits) != npos;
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

/// Removes the prose above the table, and returns it.
std::vector<Row> strip_titles(Table& table, const std::string& path) {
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
  std::vector<Row> titles(table.rows.begin(), first);
  table.rows.erase(table.rows.begin(), first);
  return titles;
}

/// Refuses a title, right above data, that could be something else.
void check_last_title(const Row& title, const Table& table, const ReadOptions& options,
                      const std::string& path) {
  const Row& first = table.rows[0];
  const size_t numbers = count_numbers(first.fields);
  if (!options.delimiter && table.delimiter == ',' && title.fields.size() == 1 &&
      table.width == 2 && numbers == 2) {
    fail(Exit::usage,
         "{}, line {}: is this two columns under a title, or one with decimal commas? Say "
         "--delimiter comma or --decimal comma",
         path, first.line);
  }
  // Prose has spaces, and may well have a number or two.
  if (count_numbers(title.fields) >= (table.delimiter == blanks ? numbers : 1)) {
    fail(Exit::usage, "{}, line {}: {} fields, where the table has {}", path, title.line,
         title.fields.size(), table.width);
  }
}

/// Names in the line above the data that do not form one of its rows: behind a comment mark, as
/// NumPy writes them, or one short, for R's row names or for trailing delimiters.
std::optional<Fields> names_above(std::span<const NumberedLine> sample, const Table& table) {
  const Row& first = table.rows[0];
  const auto line = std::ranges::find(sample, first.line, &NumberedLine::number);
  if (line == sample.begin()) return std::nullopt;
  std::string_view text = trimmed(line[-1].text);
  const bool comment = is_comment(text, false);
  text.remove_prefix(comment ? 1 : 0);
  Fields names;
  if (!split(text, table.delimiter, names) || !std::ranges::all_of(names, is_word))
    return std::nullopt;
  if (names.size() + 1 == first.fields.size() && !comment) {
    names.emplace(first.fields.back().empty() ? names.end() : names.begin());
  }
  return names.size() == first.fields.size() ? std::optional(names) : std::nullopt;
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

/// Whether the first row, and no other, is rising whole numbers that could be names: years, even
/// steps, or any at all above fractions.
bool looks_like_numbered_header(const Table& table) {
  const auto has_fraction = [](const Row& row) {
    return std::ranges::any_of(row.fields, [](std::string_view field) {
      return is_number(field) && field.find_first_of(".,") != npos;
    });
  };
  const bool fractions = std::ranges::any_of(table.rows, has_fraction);
  const auto like_names = [&](const Row& row) {
    std::vector<double> numbers;
    for (const std::string_view field : row.fields) {
      if (const auto number = parse_number(field, '.')) numbers.push_back(*number);
    }
    if (numbers.size() < 2 || has_fraction(row) ||
        std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end()) {
      return false;
    }
    const auto uneven = [&](double a, double b) { return b - a != numbers[1] - numbers[0]; };
    return fractions || (numbers.front() >= 1800 && numbers.back() <= 2200) ||
           (numbers.size() > 2 && std::ranges::adjacent_find(numbers, uneven) == numbers.end());
  };
  const Row& first = table.rows[0];
  return like_names(first) && std::none_of(table.rows.begin() + 1, table.rows.end(), like_names);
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
  if (words == 0 && first[0].empty() && first[1] == "0") return true;  // As pandas writes it.
  if (words == 0 && !looks_like_numbered_header(table)) return false;
  fail(Exit::usage, "{}, line {}: this could be a header or data; say --header yes or --header no",
       path, table.rows[0].line);
}

/// How often a mark appears in numbers, and how often it could be a thousands separator.
struct MarkUse {
  size_t all = 0;
  size_t like_thousands = 0;

  void see(std::string_view number, char mark) {
    const size_t at = number.find(mark);
    if (at == npos) return;
    ++all;
    if (at + 4 == number.size() && at <= 4 && !number.starts_with('0')) ++like_thousands;
  }
};

char find_decimal(std::span<const Row> rows, const TextLayout& layout, const std::string& path) {
  MarkUse points;
  MarkUse commas;
  for (const Row& row : rows) {
    for (size_t j = 0; j < std::min(layout.columns.size(), row.fields.size()); ++j) {
      if (!layout.columns[j].left_out.empty() || !is_number(row.fields[j])) continue;
      points.see(row.fields[j], '.');
      commas.see(row.fields[j], ',');
    }
  }
  const bool comma = commas.all > points.all;
  const MarkUse& use = comma ? commas : points;
  // Semicolons are the sign of a locale whose thousands have points.
  if ((comma || layout.delimiter == ';') && use.all > 0 && use.all == use.like_thousands) {
    fail(Exit::usage,
         "{0}: the {1}s in its numbers could mark decimals or thousands; say --decimal {1}, or "
         "save it without thousands separators",
         path, comma ? "comma" : "point");
  }
  return comma ? ',' : '.';
}

/// The header, taken out of `table` if it is one of its rows.
std::optional<Fields> take_header(std::span<const NumberedLine> sample, Table& table,
                                  const ReadOptions& options, const std::string& path) {
  if (options.header == false) return std::nullopt;
  Fields first = table.rows[0].fields;
  if (count_numbers(first) > 0) {
    if (auto names = names_above(sample, table)) return names;
  }
  if (!options.header && !std::ranges::equal(first, options.known_names) &&
      !has_header(table, path)) {
    return std::nullopt;
  }
  table.rows.erase(table.rows.begin());
  return first;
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
  const std::vector<Row> titles = strip_titles(table, path);
  const u64 top = table.rows[0].line;
  const size_t width = table.rows[0].fields.size();
  const std::optional<Fields> header = take_header(sample, table, options, path);
  if (table.rows.empty()) fail(Exit::usage, "{} has a header and 0 rows", path);
  const bool data_on_top = table.rows[0].line == top;
  if (data_on_top && !titles.empty()) check_last_title(titles.back(), table, options, path);
  layout.header = header.has_value();
  layout.titles = titles.size() - (header && data_on_top && !titles.empty() ? 1 : 0);
  layout.first_line = data_on_top ? top : top + 1;
  layout.columns = classify(table.rows, width);
  if (header) take_names(layout.columns, *header);
  layout.decimal = options.decimal ? *options.decimal : find_decimal(table.rows, layout, path);
  return layout;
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
