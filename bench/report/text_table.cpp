#include "bench/report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace assay {
namespace {

/// In characters, for UTF-8.
size_t width_of(const std::string& text) {
  return static_cast<size_t>(
      std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

std::string align_columns(const std::vector<TextRow>& rows, size_t left, bool notes) {
  std::vector<size_t> widths;
  for (const TextRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], width_of(row[j]));
  }
  std::string text;
  for (const TextRow& row : rows) {
    for (size_t j = 0; j < row.size(); ++j) {
      const std::string padding(widths[j] - width_of(row[j]), ' ');
      text +=
          (j < left || (notes && j + 1 == widths.size()) ? row[j] + padding : padding + row[j]) +
          "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::vector<TextRow> without_empty_columns(std::vector<TextRow> rows) {
  for (size_t column = rows[0].size(); column-- > 0;) {
    const auto filled = [&](const TextRow& row) {
      return column < row.size() && !row[column].empty();
    };
    if (std::any_of(rows.begin() + 1, rows.end(), filled)) continue;
    for (TextRow& row : rows) {
      if (column < row.size()) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
    }
  }
  return rows;
}

std::string three_digits(double value) {
  return value >= 99.95 || value == 0 ? fmt::format("{:.0f}", value)
                                      : fmt::format("{:#.3g}", value);
}

TimeUnit unit_for(double seconds) {
  if (seconds >= 0.9995) return {"s", 1};
  return seconds >= 0.9995e-3 ? TimeUnit{"ms", 1e3} : TimeUnit{"us", 1e6};
}

std::string format_seconds(double seconds) {
  const TimeUnit unit = unit_for(seconds);
  return fmt::format("{} {}", three_digits(seconds * unit.in_a_second), unit.name);
}

}  // namespace assay
