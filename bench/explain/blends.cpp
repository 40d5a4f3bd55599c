#include "bench/explain/blends.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace assay::explain {
namespace {

constexpr std::string_view order_topic = "flag order and implied flags";

/// Gives `flags` what `other` has on a topic, in the place of its own last one or else at the end.
void take_topic(std::vector<Flag>& flags, const std::vector<Flag>& other,
                const std::string& topic) {
  const auto on_topic = [&](const Flag& flag) { return flag.topic() == topic; };
  const auto last = std::find_if(flags.rbegin(), flags.rend(), on_topic);
  const auto place = last == flags.rend() ? flags.end() : last.base();
  std::vector<Flag> edited;
  std::remove_copy_if(flags.begin(), place, std::back_inserter(edited), on_topic);
  std::ranges::copy_if(other, std::back_inserter(edited), on_topic);
  edited.insert(edited.end(), place, flags.end());
  flags = std::move(edited);
}

/// The flags whose place or presence could matter.
std::vector<Flag> without_harmless(std::vector<Flag> flags) {
  std::erase_if(flags, [](const Flag& flag) { return flag.rule->effect.sense == Sense::harmless; });
  return flags;
}

bool leave_a_rest(const std::vector<Factor>& factors, const Compile& slow, const Compile& fast) {
  Moved all;
  for (size_t index = 0; index < factors.size(); ++index) all.insert(index);
  return !std::ranges::equal(without_harmless(blend_of(slow, fast, factors, all).flags),
                             without_harmless(fast.flags), {}, &Flag::meaning, &Flag::meaning);
}

std::string driver_of(const Compile& build, const Compile& other) {
  const std::string_view name = file_name(build.program);
  const bool namesakes = name == file_name(other.program) && build.program != other.program;
  Words words{namesakes ? build.program : std::string(name)};
  if (!build.language.empty()) words = words + Words{"-x", build.language};
  for (const std::string& file : build.sources) {
    if (!std::ranges::contains(other.sources, file)) words.emplace_back(file_name(file));
  }
  return join_words(words);
}

}  // namespace

std::vector<Factor> factors_between(const Compile& a, const Compile& b, size_t slow) {
  std::vector<Factor> factors;
  for (Difference& difference : differences(a.flags, b.flags))
    factors.emplace_back(std::move(difference));
  if (std::tie(a.program, a.language, a.sources) != std::tie(b.program, b.language, b.sources)) {
    const auto unknown = std::ranges::find_if(
        factors, [](const Factor& factor) { return factor->weight() <= unknown_weight; });
    factors.insert(unknown, std::nullopt);
  }
  std::ranges::stable_partition(factors, [&](const Factor& factor) {
    return !factor || (slow == 0 ? factor->lean() >= 0 : factor->lean() <= 0);
  });
  if (slow == 0 ? leave_a_rest(factors, a, b) : leave_a_rest(factors, b, a)) {
    factors.emplace_back(Difference{std::string(order_topic),
                                    {without_harmless(a.flags), without_harmless(b.flags)}});
  }
  return factors;
}

std::string label_of(const Factor& factor, const Compile& a, const Compile& b) {
  if (factor && factor->topic == order_topic) return factor->topic;
  return factor ? factor->label() : fmt::format("{} vs {}", driver_of(a, b), driver_of(b, a));
}

Cause blame_flags(const Difference& difference, size_t slow, Dialect compiler) {
  if (difference.topic != order_topic) return blame_side(difference, slow, compiler);
  return {.symbol = difference.topic,
          .text = fmt::format("{}: A has '{}' where B has '{}'", order_topic,
                              texts_of(difference.sides[0]), texts_of(difference.sides[1])),
          .fix = fmt::format("in {}, give the flags that {} has, in that order",
                             side_names.at(slow), side_names.at(1 - slow))};
}

Compile blend_of(const Compile& slow, const Compile& fast, const std::vector<Factor>& factors,
                 const Moved& moved) {
  const auto is_moved = [&](const auto& is_wanted) {
    return std::ranges::any_of(moved, [&](size_t index) { return is_wanted(factors[index]); });
  };
  const bool reordered =
      is_moved([](const Factor& one) { return one && one->topic == order_topic; });
  Compile blend = is_moved([](const Factor& one) { return !one; }) ? fast : slow;
  // In the fast side's order, it is the factors that stay which are edited in.
  blend.flags = reordered ? fast.flags : slow.flags;
  for (size_t index = 0; index < factors.size(); ++index) {
    const Factor& factor = factors[index];
    if (factor && moved.contains(index) != reordered) {
      take_topic(blend.flags, reordered ? slow.flags : fast.flags, factor->topic);
    }
  }
  return blend;
}

}  // namespace assay::explain
