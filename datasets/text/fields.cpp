#include "datasets/text/fields.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

namespace assay {
namespace {

/// The quote that closes the one at `open`, or npos.
size_t closing_quote(std::string_view record, size_t open) {
  size_t at = record.find('"', open + 1);
  while (at != npos && record.substr(at).starts_with("\"\"")) at = record.find('"', at + 2);
  return at;
}

size_t field_end(std::string_view record, size_t from, char delimiter) {
  const auto ends = [delimiter](char c) {
    return delimiter == blanks ? is_blank(c) : c == delimiter;
  };
  return static_cast<size_t>(std::find_if(record.begin() + from, record.end(), ends) -
                             record.begin());
}

std::optional<double> parse_with_point(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
  if (end != field.end() || error == std::errc::invalid_argument) return std::nullopt;
  // from_chars does not say which way a number was out of range; strtod gives 0 or infinity.
  if (error != std::errc()) return std::strtod(std::string(field).c_str(), nullptr);
  return value;
}

}  // namespace

std::string_view delimiter_name(char mark) {
  return std::ranges::find(delimiters, mark, &Delimiter::mark)->name;
}

std::string_view trimmed_field(std::string_view field) {
  field = trimmed(field);
  while (field.starts_with(no_break)) field = trimmed(field.substr(no_break.size()));
  while (field.ends_with(no_break))
    field = trimmed(field.substr(0, field.size() - no_break.size()));
  return field;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

bool split(std::string_view record, char delimiter, Fields& fields) {
  fields.clear();
  if (delimiter == blanks) record = trimmed(record);
  const bool joined = record.contains('\n');
  for (size_t at = 0; at <= record.size(); ++at) {
    while (at < record.size() && is_blank(record[at]) &&
           (delimiter == blanks || record[at] != delimiter)) {
      ++at;
    }
    const size_t begin = at;
    const bool quoted = at < record.size() && record[at] == '"';
    const size_t close = quoted ? closing_quote(record, at) : at;
    if (close == npos) return false;
    at = field_end(record, close, delimiter);
    // A quote in the middle of a field has joined two lines.
    if (joined && record.substr(close, at - close).contains('\n')) return false;
    const std::string_view field = trimmed_field(record.substr(begin, at - begin));
    fields.push_back(quoted && field.size() == close - begin + 1 ? without_quotes(field) : field);
  }
  return true;
}

bool is_total_label(std::string_view label) {
  constexpr std::array labels{"total", "totals", "total:", "grand total", "sum", "mean", "average"};
  return std::ranges::contains(labels, lowered(label));
}

std::string unescaped(std::string_view field) {
  std::string text;
  for (size_t i = 0; i < field.size(); ++i) {
    const bool space = field.substr(i).starts_with(no_break);
    if (field[i] != '\r') text += space ? ' ' : field[i];
    if (space || field.substr(i).starts_with("\"\"")) ++i;
  }
  return text;
}

std::string csv_field(std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  if (!formula && !text.starts_with('#') && text.find_first_of(",;\"\n\r\t") == npos) {
    return std::string(text);
  }
  std::string field = formula ? "\"'" : "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::optional<double> parse_number(std::string_view field, char decimal) {
  if (decimal == '.') return parse_with_point(field);
  if (field.contains('.')) return std::nullopt;
  std::string copy(field);
  std::ranges::replace(copy, ',', '.');
  return parse_with_point(copy);
}

std::string printable(std::string_view text) {
  constexpr size_t most = 60;
  std::string shown(text.substr(0, most));
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text.size() > most ? shown + "..." : shown;
}

}  // namespace assay
