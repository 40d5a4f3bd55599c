// Records of delimited text: lines that are not blank, joined where a quoted field spans them.
#pragma once

#include <vector>

#include "datasets/text/lines.hpp"

namespace assay {

/// A line that is not blank.
struct NumberedLine {
  u64 number = 0;
  std::string text;
};

/// Appends the next record to `text` and gives the number of its first line; nothing at the end.
std::optional<u64> read_record(Lines& lines, std::string& text);

/// The first 1,000 records, or fewer if they are long. `lines` then starts again.
std::vector<NumberedLine> sample_records(Lines& lines);

/// Whether `line` starts with # or %. With `as_row` (it has a row's number of fields), only a mark
/// that stands apart counts, so that "#N/A" and "#1 fan" are data.
bool is_comment(std::string_view line, bool as_row);

}  // namespace assay
