#include "datasets/text/block.hpp"

namespace assay {
namespace {

/// Whether a double quote that opens a field is still open at the end of `line`.
bool ends_inside_quotes(std::string_view line, bool inside) {
  for_each_mark(line, '"', '"', [&](size_t at) {
    const char c = at == 0 ? ',' : line[at - 1];
    inside = !inside && (c == ',' || c == ';' || c == '|' || c == '"' || is_blank(c));
  });
  return inside;
}

}  // namespace

size_t record_end(std::string_view text, size_t begin, u64& inner_lines) {
  for (bool open = false;; ++inner_lines) {
    const size_t end = text.find('\n', begin);
    if (end == npos) return npos;
    const std::string_view line = text.substr(begin, end - begin);
    if (!ends_inside_quotes(line, open) || (!open && is_comment(line, false))) return end;
    open = true;
    begin = end + 1;
  }
}

[[gnu::flatten]] bool split_in_block(std::string_view record, char delimiter, bool quotes,
                                     Fields& fields) {
  fields.clear();
  const char* const text = record.data();
  size_t begin = 0;
  const auto end_field = [&](size_t end) {
    std::string_view field(text + begin, end - begin);
    begin = end + 1;
    // Blanks, the quote and bytes past ASCII, which are negative, come before digits and letters.
    if (field.empty() || field.front() <= '"' || field.back() <= ' ') {
      if (field.empty() && delimiter == blanks) return;
      field = trimmed_field(field);
      if (field.starts_with('"') && field.ends_with('"')) field = without_quotes(field);
    }
    fields.emplace_back(field.data(), field.size());
  };
  if (!quotes) {
    for_each_mark(record, delimiter, delimiter == blanks ? '\t' : delimiter, end_field);
    end_field(record.size());
    return true;
  }
  bool inside = false;
  bool plain =
      delimiter != blanks || !record.contains('\t');  // Each quote opens or closes a field.
  for_each_mark(record, delimiter, '"', [&](size_t at) {
    if (text[at] == '"') {
      plain = plain && (inside || at == begin);
      inside = !inside;
    } else if (!inside && plain) {
      end_field(at);
    }
  });
  if (inside || !plain) return split(record, delimiter, fields);
  end_field(record.size());
  return true;
}

}  // namespace assay
