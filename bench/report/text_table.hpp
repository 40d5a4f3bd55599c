#pragma once

#include <string>
#include <vector>

namespace assay {

using TextRow = std::vector<std::string>;

/// Rows as aligned columns. The first `left` columns are flush left, and the rest flush right, but
/// for a last one of `notes`.
std::string align_columns(const std::vector<TextRow>& rows, std::size_t left, bool notes = false);

/// Without the columns that have nothing below their heading.
std::vector<TextRow> without_empty_columns(std::vector<TextRow> rows);

/// Three significant digits, or all those before the point.
std::string three_digits(double value);

struct TimeUnit {
  const char* name;
  double in_a_second;
};
TimeUnit unit_for(double seconds);

/// Three significant digits, in s, ms or us.
std::string format_seconds(double seconds);

}  // namespace assay
