// Works out from a text file's first lines how its table is written.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "datasets/points/sample.hpp"

namespace assay::point_text {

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

/// Such as "comma-separated, with a header".
std::string describe(const TextLayout& layout);

}  // namespace assay::point_text
