// Fields of delimited text, and the numbers in them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

inline constexpr std::size_t npos = std::string_view::npos;

/// As a delimiter: any run of spaces and tabs.
inline constexpr char blanks = ' ';

struct Delimiter {
  char mark;
  std::string_view name;
};
inline constexpr std::array delimiters{Delimiter{'\t', "tab"}, Delimiter{';', "semicolon"},
                                       Delimiter{'|', "bar"}, Delimiter{',', "comma"},
                                       Delimiter{blanks, "space"}};

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);

/// Replaces `fields` with those of `record`, trimmed and without their outer double quotes.
/// False when a quote is left open, as when a field goes on to the next line.
bool split(std::string_view record, char delimiter, std::vector<std::string_view>& fields);

/// A field from `split`, with its doubled quotes made single.
std::string unescaped(std::string_view field);

/// `text` as one CSV field that a spreadsheet shows as text and never runs as a formula.
std::string csv_field(std::string_view text);

/// The nearest double to a whole field; "nan" and "inf" count. `decimal` is '.' or ','.
std::optional<double> parse_number(std::string_view field, char decimal);

/// The usual row, in one pass: true if `record` is exactly `values.size()` bare numbers with
/// decimal points, one `delimiter` apart. Anything else needs `split` and `parse_number`.
bool parse_bare_numbers(std::string_view record, char delimiter, std::span<double> values);

/// `text` cut short and with control characters replaced, for a message or a terminal.
std::string printable(std::string_view text);

}  // namespace assay
