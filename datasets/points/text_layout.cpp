#include "datasets/points/text_layout.hpp"

#include "datasets/base/fail.hpp"
#include "datasets/points/header.hpp"

namespace assay::point_text {
namespace {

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

void take_names(std::vector<Column>& columns, const Fields& header) {
  for (size_t j = 0; j < columns.size(); ++j) {
    if (header[j].empty()) continue;
    columns[j].name = unescaped(header[j]);
    columns[j].named = true;
    // A named column with no values is missing data, not a trailing delimiter.
    if (columns[j].left_out == empty_column) columns[j].left_out.clear();
  }
}

}  // namespace

TextLayout detect_layout(std::span<const NumberedLine> sample, const ReadOptions& options,
                         const std::string& path) {
  Table table = cut_sample(sample, options);
  const Heading heading = take_heading(sample, table, options, path);
  TextLayout layout{table.delimiter,           '.',
                    heading.names.has_value(), heading.titles,
                    heading.first_line,        classify(table.rows, heading.width)};
  if (heading.names) take_names(layout.columns, *heading.names);
  layout.decimal = options.decimal ? *options.decimal : find_decimal(table.rows, layout, path);
  return layout;
}

std::string describe(const TextLayout& layout) {
  std::string text = layout.columns.size() == 1
                         ? "one column"
                         : fmt::format("{}-separated", delimiter_name(layout.delimiter));
  if (layout.decimal == ',') text += ", decimal commas";
  text += layout.header ? ", with a header" : ", no header";
  if (layout.titles > 0) text += fmt::format(", title lines skipped: {}", layout.titles);
  return text;
}

}  // namespace assay::point_text
