#include "bench/logs/compare.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "bench/flags/differences.hpp"
#include "bench/logs/faults.hpp"
#include "bench/logs/pairing.hpp"

namespace assay::explain {
namespace {

constexpr size_t named_sources = 3;

/// Gathers each suspect once, with the sources that it touches.
class Suspects {
 public:
  void add(Cause cause, int weight, const Words& sources) {
    const auto [at, fresh] = suspects_.try_emplace(cause.text + cause.cmake);
    Suspect& suspect = at->second;
    if (fresh) suspect = {std::move(cause), weight, 0};
    suspect.count += sources.size();
    for (size_t i = 0; i < sources.size() && suspect.cause.sources.size() < named_sources; ++i) {
      suspect.cause.sources.push_back(sources[i]);
    }
  }

  [[nodiscard]] std::vector<Cause> ranked(size_t total) const {
    std::vector<const Suspect*> order;
    order.reserve(suspects_.size());
    for (const auto& entry : suspects_) order.push_back(&entry.second);
    std::ranges::stable_sort(order, std::greater(),
                             [](const Suspect* one) { return std::pair(one->weight, one->count); });
    std::vector<Cause> causes;
    for (const Suspect* suspect : order) {
      causes.push_back(suspect->cause);
      if (total > 1)
        causes.back().text += fmt::format(" ({} of {} sources)", suspect->count, total);
    }
    return causes;
  }

 private:
  struct Suspect {
    Cause cause;
    int weight = 0;
    size_t count = 0;
  };
  std::map<std::string, Suspect> suspects_;
};

/// What an optimised build has. For nvcc, that includes the OpenMP and the instruction set of the
/// log's other sources, which CMake does not pass on.
std::array<std::vector<Flag>, 2> expected_flags(const Log& log) {
  const std::vector<Flag> usual{flag_of("-O2"), flag_of("-DNDEBUG")};
  std::array expected{usual, usual};
  std::set<std::string_view> wanted{openmp_topic, instructions_topic};
  for (const auto& unit : log.units) {
    const Compile& recipe = log.recipes[unit.second];
    for (const Flag& flag : recipe.flags) {
      const bool gains = recipe.dialect != Dialect::nvcc && flag.rule->effect.gain > 0;
      if (gains && wanted.erase(flag.rule->topic) > 0) expected[1].push_back(flag);
    }
  }
  return expected;
}

/// Whether a side seems to lack a flag that may be in a file that could not be read.
bool may_be_unread(const Difference& difference, size_t side, const Compile& recipe) {
  return difference.sides.at(side).empty() && !recipe.unread.empty();
}

/// What slows one log's build, leaving out the topics in `told`.
std::vector<Cause> slow_settings(const Log& log, const std::set<std::string>& told) {
  const auto expected = expected_flags(log);
  Suspects suspects;
  for (const auto& [index, sources] : sources_by_recipe(log)) {
    const Compile& recipe = log.recipes[index];
    std::vector<Flag> good = expected.at(recipe.dialect == Dialect::nvcc ? 1 : 0);
    const auto for_cl = [](const Flag& flag) { return flag.reader == Dialect::msvc; };
    if (std::ranges::any_of(recipe.flags, for_cl)) good[0] = flag_of("/O2", Dialect::msvc);
    std::vector<Flag> known;
    std::ranges::copy_if(recipe.flags, std::back_inserter(known), [](const Flag& flag) {
      return flag.rule->effect.sense == Sense::known || flag.rule->effect.sense == Sense::implied;
    });
    for (const Difference& difference : differences(known, good)) {
      if (difference.lean() <= 0 || told.contains(difference.topic)) continue;
      if (may_be_unread(difference, 0, recipe)) continue;
      Cause cause = blame(difference, 0, recipe.dialect);
      const bool uneven =
          difference.topic == openmp_topic || difference.topic == instructions_topic;
      cause.text =
          fmt::format("{} {}, so {}",
                      uneven ? "unlike its other compiler, the build's nvcc has" : "the build has",
                      setting_of(difference, 0), cause.text);
      suspects.add(std::move(cause), difference.weight(), sources);
    }
  }
  return suspects.ranked(log.units.size());
}

void add_causes(Explanation& found, size_t side, std::vector<Cause> causes) {
  for (Cause& cause : causes) {
    if (found.sides.size() > 1) cause.text = fmt::format("{}: {}", side_names.at(side), cause.text);
    found.causes.push_back(std::move(cause));
  }
}

size_t commonest_recipe(const Log& log) {
  const auto sources = sources_by_recipe(log);
  return std::ranges::max_element(sources, {}, [](auto& entry) { return entry.second.size(); })
      ->first;
}

Pairing pair_logs(const Log& a, const Log& b, Explanation& found) {
  Pairing pairing = pair_sources(a, b);
  size_t paired = 0;
  for (const auto& entry : pairing) paired += entry.second.size();
  if (paired == 0) {
    found.notes.emplace_back("no source is in both logs, so their commonest commands are compared");
    pairing[{commonest_recipe(a), commonest_recipe(b)}] = {};
  } else if (paired < std::max(a.units.size(), b.units.size())) {
    found.notes.push_back(
        fmt::format("not compared: {} of A's sources and {} of B's, which the "
                    "other log lacks",
                    a.units.size() - paired, b.units.size() - paired));
  }
  return pairing;
}

/// Returns the topics of the causes that it adds.
std::set<std::string> compare_logs(const Log& a, const Log& b, Explanation& found) {
  Suspects suspects;
  std::set<std::string> told;
  std::array<std::set<std::string>, 2> others;  // The harmless, and the undecided.
  size_t paired = 0;
  for (const auto& [indices, sources] : pair_logs(a, b, found)) {
    const std::array recipes{&a.recipes[indices.first], &b.recipes[indices.second]};
    const std::array programs{file_name(recipes[0]->program), file_name(recipes[1]->program)};
    if (programs[0] != programs[1])
      others[1].insert(fmt::format("{}", fmt::join(programs, " vs ")));
    paired += sources.size();
    for (const Difference& difference : differences(recipes[0]->flags, recipes[1]->flags)) {
      if (difference.lean() == 0 || may_be_unread(difference, 0, *recipes[0]) ||
          may_be_unread(difference, 1, *recipes[1])) {
        others.at(difference.weight() > 0 ? 1 : 0).insert(difference.label());
        continue;
      }
      const size_t slow = difference.lean() > 0 ? 0 : 1;
      const Dialect compiler = recipes.at(slow)->dialect;
      told.insert(difference.topic);
      suspects.add(blame_side(difference, slow, compiler), difference.weight(), sources);
    }
  }
  found.causes.append_range(suspects.ranked(paired));
  found.no_effect.assign(others[0].begin(), others[0].end());
  found.undecided.assign(others[1].begin(), others[1].end());
  return told;
}

void note_remarks(Explanation& found, size_t side, const std::vector<Cause>& remarks) {
  for (const Cause& cause : remarks) {
    found.notes.push_back(fmt::format("{}: {}; {}", side_names.at(side), cause.text, cause.fix));
  }
}

}  // namespace

Explanation explain_logs(const Words& paths, int card) {
  Explanation found;
  std::vector<Log> logs;
  for (const std::string& path : paths) {
    logs.push_back(read_log(path));
    found.sides.push_back({.given = path, .sources = logs.back().units.size()});
  }
  for (size_t side = 0; side < logs.size(); ++side) {
    add_causes(found, side, clashes_in(logs[side].recipes));
    add_causes(found, side, logs[side].symptoms);
  }
  const bool compared = logs.size() == 2 && !logs[0].units.empty() && !logs[1].units.empty();
  const auto told = compared ? compare_logs(logs[0], logs[1], found) : std::set<std::string>();
  for (size_t side = 0; side < logs.size(); ++side) {
    const Log& log = logs[side];
    // What both sides suffer is no cause of a gap between them.
    if (compared) {
      note_remarks(found, side, slow_settings(log, told));
    } else {
      add_causes(found, side, slow_settings(log, told));
    }
    if (const auto cause = spare_architectures(log.recipes, card))
      add_causes(found, side, {*cause});
    if (!log.unread.empty()) {
      found.notes.push_back(fmt::format(
          "{}: the flags in {}{} are unknown, as it cannot be read here", side_names.at(side),
          *log.unread.begin(),
          log.unread.size() > 1 ? fmt::format(" and {} more", log.unread.size() - 1) : ""));
    }
  }
  return found;
}

}  // namespace assay::explain
