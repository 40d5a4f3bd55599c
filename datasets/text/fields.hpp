// Fields of delimited text, and the numbers in them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

inline constexpr std::size_t npos = std::string_view::npos;

using Fields = std::vector<std::string_view>;

/// As a delimiter: any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// The space that comes with text copied from a page.
inline constexpr std::string_view no_break = "\u00a0";

struct Delimiter {
  char mark;
  std::string_view name;
};
inline constexpr std::array delimiters{Delimiter{'\t', "tab"}, Delimiter{';', "semicolon"},
                                       Delimiter{'|', "bar"}, Delimiter{',', "comma"},
                                       Delimiter{blanks, "space"}};

std::string_view delimiter_name(char mark);

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Also without no-break spaces.
std::string_view trimmed_field(std::string_view field);

inline std::string_view without_quotes(std::string_view field) {
  return trimmed_field(field.substr(1, field.size() - 2));
}

std::string lowered(std::string_view text);

/// Replaces `fields` with those of `record`, trimmed and without their outer double quotes.
/// False when a quote is left open, as when a field goes on to the next line.
bool split(std::string_view record, char delimiter, Fields& fields);

/// Whether `line` starts with # or %. With `as_row` (it has a row's number of fields), only a mark
/// that stands apart counts, so that "#N/A" and "#1 fan" are data. A Markdown fence counts too.
constexpr bool is_comment(std::string_view line, bool as_row) {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%')) return line.starts_with("```");
  return !as_row || line.size() == 1 || line[1] == ' ' || line[1] == line[0];
}

/// Whether a row with this label sums up the others.
bool is_total_label(std::string_view label);

/// A field from `split`, with its doubled quotes made single, LF for CRLF, and ordinary spaces.
std::string unescaped(std::string_view field);

/// `text` as one CSV field that a spreadsheet shows as text and never runs as a formula.
std::string csv_field(std::string_view text);

/// The nearest double to a whole field; "nan" and "inf" count. `decimal` is '.' or ','.
std::optional<double> parse_number(std::string_view field, char decimal);

/// `text` cut short and with control characters replaced, for a message or a terminal.
std::string printable(std::string_view text);

}  // namespace assay
