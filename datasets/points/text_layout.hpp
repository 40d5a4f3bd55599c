// Works out from a text file's first lines how its table is written.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "datasets/points/columns.hpp"

namespace assay {

/// A line that is not blank.
struct NumberedLine {
  u64 number = 0;
  std::string text;
};

struct TextLayout {
  char delimiter = ',';
  char decimal = '.';
  bool header = false;
  size_t titles = 0;   ///< Lines of prose above the table.
  u64 first_line = 0;  ///< The number of the first line of data.
  std::vector<Column> columns;
};

/// Refuses a file that can be read in two ways, naming the option that settles it.
TextLayout detect_layout(std::span<const NumberedLine> sample, const ReadOptions& options,
                         const std::string& path);

/// Whether `line` starts with # or %. With `as_row` (it has a row's number of fields), only a mark
/// that stands apart counts, so that "#N/A" and "#1 fan" are data.
bool is_comment(std::string_view line, bool as_row);

/// Such as "comma-separated, with a header".
std::string describe(const TextLayout& layout);

}  // namespace assay
