#include "datasets/text/records.hpp"

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

constexpr size_t sample_lines = 1000;
constexpr size_t longest_record = size_t{16} << 20;

/// Whether a double quote that opens a field is still open at the end of `text`.
bool ends_inside_quotes(std::string_view text, bool inside) {
  for (size_t at = text.find('"'); at != std::string_view::npos; at = text.find('"', at + 1)) {
    inside = !inside &&
             (at == 0 || std::string_view(",;|\t \"").find(text[at - 1]) != std::string_view::npos);
  }
  return inside;
}

}  // namespace

std::optional<u64> read_record(Lines& lines, std::string& text) {
  std::optional<std::string_view> line = lines.next();
  while (line && trimmed(*line).empty()) line = lines.next();
  if (!line) return std::nullopt;
  const u64 number = lines.number();
  const size_t begin = text.size();
  text += *line;
  for (bool open = !is_comment(*line, false) && ends_inside_quotes(*line, false); open;
       open = ends_inside_quotes(*line, true)) {
    line = lines.next();
    if (!line || text.size() - begin > longest_record) {
      fail(Exit::usage, "{}, line {}: a quote is never closed", lines.path(), number);
    }
    (text += '\n') += *line;
  }
  return number;
}

std::vector<NumberedLine> sample_records(Lines& lines) {
  std::vector<NumberedLine> sample;
  lines.mark();
  for (size_t bytes = 0; sample.size() < sample_lines && bytes < longest_record / 4;) {
    std::string text;
    const std::optional<u64> number = read_record(lines, text);
    if (!number) break;
    bytes += text.size();
    sample.push_back({*number, std::move(text)});
  }
  lines.rewind();
  return sample;
}

bool is_comment(std::string_view line, bool as_row) {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%')) return false;
  return !as_row || line.size() == 1 || line[1] == ' ' || line[1] == line[0];
}

}  // namespace assay
