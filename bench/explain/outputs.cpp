#include "bench/explain/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "datasets/text/fields.hpp"

namespace assay::explain {
namespace {

/// Takes the first line off `text`, with its ending.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

/// Its names and numbers.
std::vector<std::string_view> words_in(std::string_view line) {
  constexpr std::string_view gaps = " \t\r\n,;:=|/()[]{}\"'";
  std::vector<std::string_view> words;
  for (size_t at = 0; (at = line.find_first_not_of(gaps, at)) != std::string::npos;) {
    at += words.emplace_back(line.substr(at, line.find_first_of(gaps, at) - at)).size();
  }
  return words;
}

}  // namespace

void Output::see(const std::string& text) {
  if (!first_) first_ = text;
  if (text == *first_) return;
  std::string_view before = *first_;
  std::string_view now = text;
  for (size_t line = 0; !before.empty() || !now.empty(); ++line) {
    const std::string_view old_line = take_line(before);
    const std::string_view new_line = take_line(now);
    if (old_line == new_line) continue;
    const auto a = words_in(old_line);
    const auto b = words_in(new_line);
    Mask& mask = varying_[line];
    if (a.size() != b.size()) {
      mask.from =
          std::min(mask.from, static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin()));
      continue;
    }
    mask.words.resize(a.size());
    for (size_t word = 0; word < a.size(); ++word) {
      if (a[word] != b[word]) mask.words[word] = true;
    }
  }
}

bool Output::varies_at(size_t line, size_t word) const {
  const auto found = varying_.find(line);
  if (found == varying_.end()) return false;
  const Mask& mask = found->second;
  return word >= mask.from || (word < mask.words.size() && mask.words[word]);
}

std::optional<bool> Output::match_line(size_t line, std::string_view own, const Output& other,
                                       std::string_view theirs) const {
  if (!varying_.contains(line) && !other.varying_.contains(line)) {
    if (own == theirs && own == "\n") return std::nullopt;
    return own == theirs;
  }
  const auto a = words_in(own);
  const auto b = words_in(theirs);
  std::optional<bool> equal;
  for (size_t word = 0; word < std::max(a.size(), b.size()); ++word) {
    if (varies_at(line, word) || other.varies_at(line, word)) continue;
    if (word >= std::min(a.size(), b.size()) || a[word] != b[word]) return false;
    equal = true;
  }
  return equal;
}

Output::Match Output::match(const Output& other) const {
  std::string_view own = first_ ? std::string_view(*first_) : "";
  std::string_view theirs = other.first_ ? std::string_view(*other.first_) : "";
  Match found;
  for (size_t line = 0; !own.empty() || !theirs.empty(); ++line) {
    const std::string_view a = take_line(own);
    const std::string_view b = take_line(theirs);
    const std::optional<bool> equal = match_line(line, a, other, b);
    if (!equal) continue;
    if (!*equal) {
      return {false, fmt::format(R"(line {} is "{}" from A and "{}" from B)", line + 1,
                                 trimmed(printable(a)), trimmed(printable(b)))};
    }
    found.equal = true;
  }
  return found;
}

}  // namespace assay::explain
