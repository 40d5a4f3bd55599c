#include "bench/flags/differences.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "bench/flags/architectures.hpp"

namespace assay::explain {
namespace {

bool is_implied(const Flag& flag) { return flag.rule->effect.sense == Sense::implied; }

std::vector<std::string_view> meanings(const std::vector<Flag>& flags) {
  std::vector<std::string_view> found;
  for (const Flag& flag : flags) {
    if (!is_implied(flag)) found.push_back(flag.meaning());
  }
  std::ranges::sort(found);
  return found;
}

int gain_of(const std::vector<Flag>& flags) {
  return flags.empty() ? 0 : flags.back().rule->effect.gain;
}

bool is_ordered(std::string_view topic) {
  return topic == includes_topic || topic == system_includes_topic ||
         topic == library_folders_topic || topic == linking_topic;
}

/// Takes off what both lists start with, and what they end with while each keeps a flag. So to
/// replace one stretch with the other, or to append it, gives the other list.
void trim_shared(std::vector<Flag>& a, std::vector<Flag>& b) {
  const auto [in_a, in_b] = std::ranges::mismatch(a, b, {}, &Flag::text, &Flag::text);
  a.erase(a.begin(), in_a);
  b.erase(b.begin(), in_b);
  while (a.size() > 1 && b.size() > 1 && a.back().text == b.back().text) {
    a.pop_back();
    b.pop_back();
  }
}

using Topics = std::map<std::string, Difference>;

/// -Ofast is much like -O3 -ffast-math, so beside it -fno-fast-math is not the default.
void allow_for_ofast(Topics& topics) {
  Difference& level = topics[std::string(optimisation_topic)];
  Difference& math = topics[std::string(fast_math_topic)];
  const std::array ofast{texts_of(level.sides[0]) == "-Ofast",
                         texts_of(level.sides[1]) == "-Ofast"};
  const auto relaxed = [&](size_t side) {
    return math.sides.at(side).empty() ? ofast.at(side) : gain_of(math.sides.at(side)) > 0;
  };
  const std::array relaxes{relaxed(0), relaxed(1)};
  math.offset = relaxes[0] == relaxes[1];
  for (const size_t side : {0UL, 1UL}) {
    if (!ofast.at(side)) continue;
    const bool gains = relaxes.at(side) && !relaxes.at(1 - side);
    if (!gains && texts_of(level.sides.at(1 - side)) == "-O3") level.offset = true;
    if (relaxes.at(side) || math.offset) continue;
    static const Rule undoing = [] {
      const Rule& fast = *flag_of("-ffast-math").rule;
      return Rule{
          "-fno-fast-math", fast.topic, fast.role, {Sense::known, -fast.effect.gain}, fast.why};
    }();
    math.sides.at(side).back().rule = &undoing;
  }
}

/// A side's -march may hold the extension, such as -mavx2, that it seems to lack. And extensions
/// may hold all that a named -march does.
void allow_for_march(Topics& topics) {
  static const Rule* const extension = flag_of("-mavx2").rule;
  Difference& march = topics[std::string(instructions_topic)];
  for (auto& [topic, difference] : topics) {
    for (const size_t side : {0UL, 1UL}) {
      const std::vector<Flag>& own = difference.sides.at(side);
      const std::vector<Flag>& other = march.sides.at(1 - side);
      if (own.empty() || own.back().rule != extension || gain_of(other) <= 0) continue;
      if (difference.sides.at(1 - side).empty()) difference.offset = true;
      if (other.back().text != "-march=native") march.offset = true;
    }
  }
}

std::string spelled_for(const std::vector<Flag>& flags, Dialect compiler) {
  Words words;
  for (Flag flag : flags) {
    if (flag.reader == Dialect::nvcc) flag.reader = Dialect::gnu;
    const Words own = flag.words_for(compiler);
    words = words + (own.empty() ? Words{flag.text} : own);
  }
  return join_words(words);
}

/// The flag that says most: the faster side's, unless that only gives the default.
const Flag& telling_flag(const Difference& difference, size_t slow) {
  const std::vector<Flag>& bad = difference.sides.at(slow);
  const std::vector<Flag>& good = difference.sides.at(1 - slow);
  if (is_ordered(difference.topic) && !good.empty()) return good.front();
  return !bad.empty() && meanings(good).empty() ? bad.back() : good.back();
}

void advise_adding(Cause& cause, const std::vector<Flag>& good, Dialect compiler) {
  const Flag& flag = good.back();
  const Role role = flag.rule->role;
  const std::string spelled = spelled_for(good, compiler);
  if (role == Role::link || flag.text.starts_with("-L")) {
    cause.cmake = fmt::format("target_link_libraries(TARGET PRIVATE {})", texts_of(good));
    cause.bazel =
        fmt::format("--linkopt={}", fmt::join(split_words(texts_of(good)), " --linkopt="));
    return;
  }
  // CMAKE_CXX_FLAGS and OpenMP's target do not reach .cu files.
  cause.cmake =
      compiler == Dialect::nvcc
          ? fmt::format("target_compile_options(TARGET PRIVATE \"$<$<COMPILE_LANGUAGE:CUDA>:{}>\")",
                        good.size() > 1 || spelled.contains(' ') ? "SHELL:" + spelled : spelled)
          : fmt::format("target_compile_options(TARGET PRIVATE {})", spelled);
  cause.bazel = fmt::format("copts = [\"{}\"]", fmt::join(split_words(spelled), "\", \""));
  if (flag.rule->cmake.empty() || flag.rule->effect.gain < 0) return;
  if (compiler == Dialect::nvcc && flag.rule->topic == openmp_topic) {
    cause.cmake += fmt::format(" and {}", flag.rule->cmake);
    cause.bazel += ", linkopts = [\"-fopenmp\"]";
  } else {
    cause.cmake = flag.rule->cmake;
    cause.bazel = flag.rule->bazel;
  }
}

void advise_removing(Cause& cause, const Flag& flag, Dialect compiler) {
  const bool has_cure = !flag.rule->cmake.empty() && flag.rule->effect.gain < 0;
  cause.cmake = has_cure ? std::string(flag.rule->cmake)
                         : fmt::format("take {} out of CMAKE_{}_FLAGS and target_compile_options",
                                       flag.text, compiler == Dialect::nvcc ? "CUDA" : "CXX");
  cause.bazel = has_cure ? std::string(flag.rule->bazel)
                         : fmt::format("take {} out of copts and .bazelrc", flag.text);
}

}  // namespace

std::string texts_of(const std::vector<Flag>& flags) {
  std::string text;
  for (const Flag& flag : flags) text += (text.empty() ? "" : " ") + flag.text;
  return text;
}

int Difference::lean() const { return offset ? 0 : gain_of(sides[1]) - gain_of(sides[0]); }

int Difference::weight() const {
  if (lean() != 0) return std::max(std::abs(lean()), unknown_weight + 1);
  int weight = 0;
  for (const auto& side : sides) {
    for (const Flag& flag : side) {
      const auto [sense, gain] = flag.rule->effect;
      weight = std::max(weight, sense == Sense::unknown ? unknown_weight : std::abs(gain));
    }
  }
  return weight;
}

std::string Difference::label() const {
  const bool both = !sides[0].empty() && !sides[1].empty();
  const auto shown = [&](const std::vector<Flag>& flags) {
    const Words images = images_of(flags);
    return images.empty() ? texts_of(flags) : join_words(images);
  };
  return shown(sides[0]) + (both ? " vs " : "") + shown(sides[1]);
}

std::vector<Difference> differences(const std::vector<Flag>& a, const std::vector<Flag>& b) {
  Topics topics;
  for (const size_t side : {0UL, 1UL}) {
    for (const Flag& flag : side == 0 ? a : b) {
      std::vector<Flag>& held = topics[flag.topic()].sides.at(side);
      const std::string_view topic = flag.rule->topic;
      if (topic != architectures_topic && topic != sanitizers_topic && !is_ordered(topic)) {
        held.clear();
      }
      held.push_back(flag);
    }
  }
  allow_for_ofast(topics);
  allow_for_march(topics);
  std::vector<Difference> found;
  for (auto& [topic, difference] : topics) {
    auto& [in_a, in_b] = difference.sides;
    if (is_ordered(topic)) trim_shared(in_a, in_b);
    const bool same =
        is_ordered(topic) ? in_a.empty() && in_b.empty() : meanings(in_a) == meanings(in_b);
    if (same) continue;
    difference.topic = topic;
    found.push_back(std::move(difference));
  }
  std::ranges::stable_sort(found, std::greater(), &Difference::weight);
  return found;
}

std::string setting_of(const Difference& difference, size_t side) {
  const std::vector<Flag>& flags = difference.sides.at(side);
  if (flags.empty()) {
    return "no " + (difference.topic == optimisation_topic
                        ? "-O"
                        : texts_of(difference.sides.at(1 - side)));
  }
  const std::string& origin = flags.back().origin;
  return texts_of(flags) + (origin.empty() ? "" : " (from " + origin + ")");
}

Cause blame(const Difference& difference, size_t slow, Dialect compiler) {
  const std::vector<Flag>& bad = difference.sides.at(slow);
  const std::vector<Flag>& good = difference.sides.at(1 - slow);
  const Flag& flag = telling_flag(difference, slow);
  Cause cause{.flag = flag.text, .origin = flag.origin};
  // The table's reason does not hold where a measurement goes against it.
  if (gain_of(good) >= gain_of(bad)) cause.text = flag.rule->why;
  if (difference.topic == optimisation_topic && meanings(bad).empty()) {
    cause.text = flag_of("-O0").rule->why;
  }
  const std::string from = bad.empty() || bad.back().origin.empty() ? "" : bad.back().origin;
  if (good.empty()) {
    cause.fix = fmt::format("remove {}{}", texts_of(bad), from.empty() ? "" : " from " + from);
  } else if (bad.empty()) {
    cause.fix = "add " + spelled_for(good, compiler);
  } else {
    cause.fix = fmt::format("replace {}{} with {}", texts_of(bad),
                            from.empty() ? "" : " in " + from, spelled_for(good, compiler));
  }
  // What a build system adds comes after the flags that it must replace.
  if (is_ordered(difference.topic) && !bad.empty()) return cause;
  if (flag.rule->role == Role::environment) {
    cause.fix += " in the environment";
  } else if (!meanings(good).empty() || bad.empty()) {
    advise_adding(cause, good, compiler);
  } else if (from.starts_with("NVCC_")) {
    cause.cmake = fmt::format("unset {}, then build with --clean-first", from);
    cause.bazel = fmt::format("unset {}, and take it out of any --action_env", from);
  } else {
    advise_removing(cause, flag, compiler);
  }
  return cause;
}

Cause blame_side(const Difference& difference, size_t slow, Dialect compiler) {
  Cause cause = blame(difference, slow, compiler);
  const char* name = side_names.at(slow);
  const char* other = side_names.at(1 - slow);
  std::string state = fmt::format("{} has {} where {} has {}", name, setting_of(difference, slow),
                                  other, setting_of(difference, 1 - slow));
  if (difference.sides.at(1 - slow).empty()) {
    state = fmt::format("only {} has {}", name, setting_of(difference, slow));
  } else if (difference.sides.at(slow).empty() && difference.topic != optimisation_topic) {
    state = fmt::format("{} lacks {}'s {}", name, other, setting_of(difference, 1 - slow));
  }
  cause.text = cause.text.empty() ? state : fmt::format("{}, so {}", state, cause.text);
  cause.fix = fmt::format("in {}, {}", name, cause.fix);
  return cause;
}

}  // namespace assay::explain
