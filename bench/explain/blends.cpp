#include "bench/explain/blends.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace assay::explain {
namespace {

std::string driver_of(const Compile& build, const Compile& other) {
  const std::string_view name = file_name(build.program);
  const bool namesakes = name == file_name(other.program) && build.program != other.program;
  Words words{namesakes ? build.program : std::string(name)};
  if (!build.language.empty()) words = words + Words{"-x", build.language};
  for (const std::string& file : build.sources + build.inputs) {
    if (std::ranges::count(other.sources + other.inputs, file) == 0)
      words.emplace_back(file_name(file));
  }
  return join_words(words);
}

}  // namespace

std::vector<Factor> factors_between(const Compile& a, const Compile& b, size_t slow) {
  std::vector<Factor> factors;
  for (Difference& difference : differences(a.flags, b.flags))
    factors.emplace_back(std::move(difference));
  if (std::tie(a.program, a.language, a.sources, a.inputs) !=
      std::tie(b.program, b.language, b.sources, b.inputs)) {
    const auto unknown = std::ranges::find_if(
        factors, [](const Factor& factor) { return factor->weight() <= unknown_weight; });
    factors.insert(unknown, std::nullopt);
  }
  std::ranges::stable_partition(factors, [&](const Factor& factor) {
    return !factor || (slow == 0 ? factor->lean() >= 0 : factor->lean() <= 0);
  });
  return factors;
}

std::string label_of(const Factor& factor, const Compile& a, const Compile& b) {
  return factor ? factor->label() : fmt::format("{} vs {}", driver_of(a, b), driver_of(b, a));
}

Compile blend_of(const Compile& slow, const Compile& fast, const std::vector<Factor>& factors,
                 const Moved& moved) {
  Compile blend = fast;
  std::set<std::string> kept;
  for (size_t index = 0; index < factors.size(); ++index) {
    if (moved.contains(index)) continue;
    if (const Factor& factor = factors[index]) {
      kept.insert(factor->topic);
    } else {
      blend = slow;
    }
  }
  const auto is_kept = [&](const Flag& flag) { return kept.contains(flag.topic()); };
  blend.flags.clear();
  std::ranges::remove_copy_if(fast.flags, std::back_inserter(blend.flags), is_kept);
  std::ranges::copy_if(slow.flags, std::back_inserter(blend.flags), is_kept);
  return blend;
}

}  // namespace assay::explain
