// Which of a file's columns become coordinates.
#pragma once

#include <string>
#include <vector>

#include "datasets/points/read.hpp"
#include "datasets/text/columns.hpp"

namespace assay {

/// Applies `--columns` and `--drop`, and returns the indices of the coordinates, in order.
std::vector<size_t> choose_columns(std::vector<Column>& columns, const ReadOptions& options,
                                   const std::string& path);

/// Gives `points` the names of the `used` columns, and notes on what was used and left out.
void name_columns(Points& points, const std::vector<Column>& columns,
                  const std::vector<size_t>& used);

}  // namespace assay
