// The first rows of a basket file, cut into fields.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <span>

#include "datasets/text/text_file.hpp"

namespace assay {

struct SampleRow {
  u64 line = 0;
  Fields fields;

  /// Empty past the end of the row.
  [[nodiscard]] std::string_view cell(size_t j) const { return j < fields.size() ? fields[j] : ""; }
  [[nodiscard]] size_t filled() const {
    return fields.size() - static_cast<size_t>(std::ranges::count(fields, std::string_view()));
  }
};

/// At least one row, unless said otherwise.
using SampleRows = std::span<const SampleRow>;

/// Empties each NA that is not in quotes, R's missing value, and counts them. It reads the byte
/// after each field.
size_t clear_missing(Fields& fields);

/// The rows of `sample` that hold something other than a comment; perhaps none.
std::vector<SampleRow> cut_rows(std::span<const NumberedLine> sample, char delimiter,
                                bool maybe_fimi);

/// `blanks` if there is no other. Refuses a file that two delimiters fit.
char find_delimiter(std::span<const NumberedLine> sample, const std::string& path);

/// Whether a row is a comment in a format other than FIMI, where "#1 fan" is an item.
bool is_table_comment(std::string_view record, char delimiter, bool maybe_fimi);

/// What a cell of a one-hot table says; nothing if it is no such cell.
std::optional<bool> parse_flag(std::string_view cell);

bool is_numeric(std::string_view cell);

/// `cell` without the ".0" that pandas adds in a column with gaps; nothing if it is no whole
/// number.
std::optional<std::string_view> whole_number(std::string_view cell);

std::set<std::string_view> values_in(SampleRows rows, size_t j);

bool has_width(SampleRows rows, size_t width);

/// Whether `test` holds for all filled cells of `rows`, which may be none.
template <class Test>
bool all_cells(SampleRows rows, Test test) {
  return std::ranges::all_of(rows, [&](const SampleRow& row) {
    return std::ranges::all_of(row.fields,
                               [&](std::string_view cell) { return cell.empty() || test(cell); });
  });
}

/// Whether `test` holds all the way down column `j` of `rows`, which may be none.
template <class Test>
bool all_in_column(SampleRows rows, size_t j, Test test) {
  return std::ranges::all_of(
      rows, [&](const SampleRow& row) { return static_cast<bool>(test(row.cell(j))); });
}

}  // namespace assay
