// The first rows of a point file, cut into fields, and what kind of thing each field is.
#pragma once

#include <span>

#include "datasets/points/read.hpp"
#include "datasets/text/columns.hpp"
#include "datasets/text/text_file.hpp"

namespace assay::point_text {

/// With either decimal mark.
bool is_number(std::string_view field);
bool is_missing(std::string_view field);
/// Neither missing nor a number, even one that cannot be read.
bool is_word(std::string_view field);
size_t count_numbers(const Fields& fields);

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

/// Cut by the delimiter that `options` gives, or else by the one that fits.
Table cut_sample(std::span<const NumberedLine> sample, const ReadOptions& options);

/// Reasons to leave a column out.
inline constexpr std::string_view empty_column = "empty";
inline constexpr std::string_view text_column = "text";

/// Why each column is no coordinate, judged by most of its cells in `rows`.
std::vector<Column> classify(std::span<const Row> rows, size_t width);

}  // namespace assay::point_text
