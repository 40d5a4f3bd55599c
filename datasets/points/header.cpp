#include "datasets/points/header.hpp"

#include <algorithm>
#include <functional>

#include "datasets/text/refusals.hpp"

namespace assay::point_text {
namespace {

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
  if (first == table.rows.end() || table.numeric_rows == 0) {
    fail(Exit::usage, "{} has 0 rows of numbers", path);
  }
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
    refuse_width(path, title.line, title.fields.size(), table.width);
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
  ask_for_header(path, table.rows[0].line);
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

}  // namespace

Heading take_heading(std::span<const NumberedLine> sample, Table& table, const ReadOptions& options,
                     const std::string& path) {
  const std::vector<Row> titles = strip_titles(table, path);
  const u64 top = table.rows[0].line;
  require_columns(table.rows[0].fields.size(), path);
  Heading heading{titles.size(), table.rows[0].fields.size(),
                  take_header(sample, table, options, path), top + 1};
  if (table.rows.empty()) fail(Exit::usage, "{} has a header and 0 rows", path);
  if (table.rows[0].line != top) return heading;
  heading.first_line = top;
  if (!titles.empty()) {
    check_last_title(titles.back(), table, options, path);
    if (heading.names) --heading.titles;
  }
  return heading;
}

}  // namespace assay::point_text
