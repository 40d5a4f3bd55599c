#include "datasets/points/rows.hpp"

#include <algorithm>

#include "datasets/points/decimals.hpp"
#include "datasets/text/refusals.hpp"

namespace assay::point_text {

RowParser::RowParser(const TextLayout& layout, std::span<const size_t> used, Dtype dtype,
                     std::string path)
    : layout_(layout),
      used_(used),
      dtype_(dtype),
      path_(std::move(path)),
      labels_(
          static_cast<size_t>(std::ranges::find(layout.columns, text_column, &Column::left_out) -
                              layout.columns.begin())) {
  for (size_t j = 0; j < layout.columns.size(); ++j) {
    if (layout.columns[j].left_out == empty_column) vacant_.push_back(j);
  }
}

std::span<const double> RowParser::parse(const TextBlock& block) {
  const bool quick = __builtin_cpu_supports("ssse3");
  size_t count = 0;
  skipped_ = 0;
  std::string_view label;
  for_each_record(block, [&](std::string_view record, u64 line) {
    if (line < layout_.first_line) return;
    if (!split_row(record, line, block.quotes)) {
      ++skipped_;
      return;
    }
    if (count + used_.size() > values_.size()) values_.resize(2 * (count + used_.size()));
    if (quick) {
      read_row_quickly(&values_[count], line);
    } else {
      std::ranges::transform(used_, &values_[count], [&](size_t j) { return coordinate(j, line); });
    }
    count += used_.size();
    if (labels_ < fields_.size()) label = fields_[labels_];
    total_line_ = line;
  });
  if (!is_total_label(label)) total_line_ = 0;
  return std::span(values_).first(count);
}

/// False for a comment, or a spreadsheet's row of bare delimiters.
inline bool RowParser::split_row(std::string_view record, u64 line, bool quotes) {
  const size_t width = layout_.columns.size();
  const bool closed = split_in_block(record, layout_.delimiter, quotes, fields_);
  if (is_comment(record, closed && fields_.size() == width)) return false;
  if (!closed) refuse_open_quote(path_, line);
  if (width > 1 && fields_[0].empty() && std::ranges::all_of(fields_, &std::string_view::empty))
    return false;
  while (fields_.size() > width && fields_.back().empty()) fields_.pop_back();
  while (fields_.size() < width && layout_.columns[fields_.size()].left_out == empty_column)
    fields_.emplace_back();
  if (fields_.size() != width) refuse_width(path_, line, fields_.size(), width);
  for (const size_t j : vacant_) {
    if (fields_[j].empty()) continue;
    fail(Exit::usage,
         "{0}, line {1}, column {2}: \"{3}\" is in a column that is empty above; mend it, or "
         "say --drop {2}",
         path_, line, j + 1, printable(fields_[j]));
  }
  return true;
}

[[gnu::target("ssse3")]] void RowParser::read_row_quickly(double* row, u64 line) const {
  const char decimal = layout_.decimal;
  const std::string_view* const fields = fields_.data();
  for (const size_t j : used_) {
    if (!read_decimal(fields[j], decimal, *row)) *row = coordinate(j, line);
    ++row;
  }
}

double RowParser::coordinate(size_t column, u64 line) const {
  const std::string_view field = fields_[column];
  const std::optional<double> value = parse_number(field, layout_.decimal);
  const char* reason = value ? unusable_because(*value, dtype_) : "is not a number";
  if (value && reason == nullptr) return *value;
  fail(Exit::usage, "{}, line {}, column {} ({}): {}; mend it, or leave the column out with --drop",
       path_, line, column + 1, printable(layout_.columns[column].name),
       field.empty() ? "the cell is empty" : fmt::format("\"{}\" {}", printable(field), reason));
}

}  // namespace assay::point_text
