#include "algorithms/suggestion.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <numeric>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

/// The fewest letters to add, drop, change or swap with a neighbour, to make `a` into `b`.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), size_t{0});
  std::vector<size_t> above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    const std::vector<size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::string bare_name(std::string_view name) {
  return lowered(name.substr(std::min(name.find_first_not_of('-'), name.size())));
}

}  // namespace

std::string suggestion(std::string_view given, const Names& known) {
  const std::string typed = bare_name(given);
  Names nearest;
  size_t least = npos;
  for (const std::string& candidate : known) {
    const std::string name = bare_name(candidate);
    if (typed.size() > 3 * name.size()) continue;
    size_t edits = edit_distance(typed, name);
    // A name cut short or run on counts as one slip.
    if (std::min(typed.size(), name.size()) >= 3 &&
        (name.starts_with(typed) || typed.starts_with(name))) {
      edits = std::min<size_t>(edits, 1);
    }
    if (edits > least || edits > std::max(typed.size(), name.size()) / 3) continue;
    if (edits < std::exchange(least, edits)) nearest.clear();
    if (!std::ranges::contains(nearest, candidate)) nearest.push_back(candidate);
  }
  return nearest.empty() ? "" : fmt::format("; did you mean {}?", fmt::join(nearest, " or "));
}

void require_one_of(std::string_view option, std::string_view given, const Names& allowed) {
  if (std::ranges::contains(allowed, given)) return;
  fail(Exit::usage, "--{} is {}; it must be one of {}{}", option, printable(given),
       fmt::join(allowed, ", "), suggestion(given, allowed));
}

}  // namespace assay
