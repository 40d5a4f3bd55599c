#include "bench/explain/outputs.hpp"

#include <fmt/format.h>

#include "datasets/text/fields.hpp"

namespace assay::explain {
namespace {

/// Takes the first line off `text`, with its ending.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

}  // namespace

void Output::see(const std::string& text) {
  if (!first_) first_ = text;
  if (text == *first_) return;
  varies_ = true;
  std::string_view before = *first_;
  std::string_view now = text;
  for (size_t line = 0; !before.empty() || !now.empty(); ++line) {
    if (line == varying_.size()) varying_.push_back(false);
    if (take_line(before) != take_line(now)) varying_[line] = true;
  }
}

std::optional<std::string> Output::difference_from(const Output& other) const {
  std::string_view own = first_ ? std::string_view(*first_) : "";
  std::string_view theirs = other.first_ ? std::string_view(*other.first_) : "";
  for (size_t line = 0; !own.empty() || !theirs.empty(); ++line) {
    const std::string_view a = take_line(own);
    const std::string_view b = take_line(theirs);
    if (a == b || varies_at(line) || other.varies_at(line)) continue;
    return fmt::format(R"(line {} is "{}" from A and "{}" from B)", line + 1, trimmed(printable(a)),
                       trimmed(printable(b)));
  }
  return std::nullopt;
}

}  // namespace assay::explain
