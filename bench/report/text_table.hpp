#pragma once

#include <string>
#include <vector>

namespace assay {

using TextRow = std::vector<std::string>;

/// Rows as aligned columns. The first `left` columns are flush left, and the rest flush right.
std::string align_columns(const std::vector<TextRow>& rows, std::size_t left);

/// Without the columns that have nothing below their heading.
std::vector<TextRow> without_empty_columns(std::vector<TextRow> rows);

/// Three significant digits, in s, ms or us.
std::string format_seconds(double seconds);

}  // namespace assay
