// What stands above a point file's data: titles, and a header.
#pragma once

#include "datasets/points/sample.hpp"

namespace assay::point_text {

struct Heading {
  size_t titles = 0;
  size_t width = 0;  ///< Of the table.
  std::optional<Fields> names;
  u64 first_line = 0;  ///< Of the data.
};

/// Leaves only data in `table`, and at least one row of it.
Heading take_heading(std::span<const NumberedLine> sample, Table& table, const ReadOptions& options,
                     const std::string& path);

}  // namespace assay::point_text
