#pragma once

#include "datasets/points/text_layout.hpp"

namespace assay::point_text {

/// Turns a point file's records into coordinates.
class RowParser {
 public:
  /// `used` are the columns to read, in the order wanted.
  RowParser(const TextLayout& layout, std::span<const size_t> used, Dtype dtype, std::string path);

  /// The rows of `block`, one after another; valid until the next call.
  std::span<const double> parse(const TextBlock& block);
  /// The comments and empty rows among the data of that block.
  [[nodiscard]] size_t skipped() const { return skipped_; }
  /// The line of its last row, if that is labelled as a total; else 0.
  [[nodiscard]] u64 total_line() const { return total_line_; }

 private:
  bool split_row(std::string_view record, u64 line, bool quotes);
  [[gnu::target("ssse3")]] void read_row_quickly(double* row, u64 line) const;
  [[nodiscard]] double coordinate(size_t column, u64 line) const;

  const TextLayout& layout_;
  std::span<const size_t> used_;
  Dtype dtype_;
  std::string path_;
  std::vector<size_t> vacant_;  ///< The columns that must stay empty.
  size_t labels_;               ///< The first column of text; past the last if there is none.
  Fields fields_;
  std::vector<double> values_;
  size_t skipped_ = 0;
  u64 total_line_ = 0;
};

}  // namespace assay::point_text
